package archive

import (
	"bytes"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/redact"
)

const (
	// MaxRequestBody is the largest Entry.RequestBody.
	MaxRequestBody = 1 << 20
	// maxHashed is the largest script, style sheet or document whose integrity hashes are kept true.
	maxHashed = 32 << 20
	// hashRounds bounds a chain of files that each hold the hash of the next.
	hashRounds = 4
)

var inlineCode = regexp.MustCompile(`(?is)<(?:script|style)\b[^>]*>(.*?)</(?:script|style)`)

// Know has Publish replace secrets that the traffic alone does not show to be such.
func (w *Writer) Know(secrets *redact.Secrets) { w.known = secrets }

// replaceSecrets returns copies in which each secret is its stand-in, and stages the bodies that this changes.
func (w *Writer) replaceSecrets(records Records, entries []Entry) (Records, []Entry, error) {
	secrets, err := w.learnSecrets(records, entries)
	if err != nil || secrets.Empty() {
		return records, entries, err
	}
	records, entries = mapStrings(records, func(_, text string) string { return secrets.Replace(text) }), slices.Clone(entries)
	records.Environment.StorageState = secrets.ReplaceBytes(records.Environment.StorageState)
	for i := range entries {
		entries[i] = entries[i].Without(secrets, records.Normalization.rules())
	}
	hashes, err := w.rewriteBodies(&records, entries, secrets.Copy)
	// A browser refuses code that no longer has the hash which a page or its security policy gives for it.
	for round := 0; err == nil && len(hashes) > 0 && round < hashRounds; round++ {
		mend := strings.NewReplacer(hashes...)
		for i := range entries {
			entries[i].Headers = mapHeaders(entries[i].Headers, mend.Replace)
		}
		hashes, err = w.rewriteBodies(&records, entries, func(to io.Writer, from io.Reader) (bool, error) {
			text, err := io.ReadAll(io.LimitReader(from, maxHashed+1))
			if err != nil || len(text) > maxHashed {
				return false, err
			}
			mended := mend.Replace(string(text))
			_, err = io.WriteString(to, mended)
			return mended != string(text), err
		})
	}
	return records, entries, err
}

func (w *Writer) learnSecrets(records Records, entries []Entry) (*redact.Secrets, error) {
	secrets, searched := redact.NewSecrets(records.Normalization.KeptCookies), map[Body]bool{}
	secrets.Add(w.known)
	secrets.LearnURL(records.URL)
	for _, entry := range entries {
		secrets.LearnURL(entry.URL)
		for _, header := range slices.Concat(entry.RequestHeaders, entry.Headers) {
			secrets.LearnHeader(header.Name, header.Value)
		}
		secrets.LearnSent(entry.RequestBody)
		if searched[entry.Body] || !w.holds(entry.Body) {
			continue
		}
		searched[entry.Body] = true
		body, err := w.OpenBody(entry.Body)
		if err != nil {
			return nil, w.explain(err)
		}
		secrets.LearnReceived(headerValue(entry.Headers, "Content-Type"), body)
		body.Close()
	}
	return secrets, nil
}

func (w *Writer) holds(body Body) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	size, stored := w.bodies[body.SHA256]
	return stored && size == body.Size
}

// Without returns a copy of e with a stand-in for each secret. Its response's body stays as it is.
func (e Entry) Without(secrets *redact.Secrets, rules redact.Rules) Entry {
	e.URL, e.Error = secrets.Replace(e.URL), secrets.Replace(e.Error)
	e.RequestHeaders, e.Headers = mapHeaders(e.RequestHeaders, secrets.Replace), mapHeaders(e.Headers, secrets.Replace)
	e.Messages = slices.Clone(e.Messages)
	for i := range e.Messages {
		e.Messages[i].Reason = secrets.Replace(e.Messages[i].Reason)
	}
	// A value may be sent before anything shows it to be a secret.
	if len(e.RequestBody) > 0 {
		e.RequestBody = secrets.ReplaceBytes(e.RequestBody)
		e.RequestDigest, _ = rules.BodyDigest(headerValue(e.RequestHeaders, "Content-Type"), bytes.NewReader(e.RequestBody))
	}
	return e
}

func mapHeaders(headers []Header, change func(string) string) []Header {
	headers = slices.Clone(headers)
	for i := range headers {
		headers[i].Value = change(headers[i].Value)
	}
	return headers
}

// rewrite copies a body, and reports whether the copy differs.
type rewrite func(to io.Writer, from io.Reader) (changed bool, err error)

// rewriteBodies points entries at their rewritten bodies. It returns the integrity hashes that this changed, old and new in turn.
func (w *Writer) rewriteBodies(records *Records, entries []Entry, change rewrite) (hashes []string, err error) {
	rewritten := map[Body]Body{}
	for i, entry := range entries {
		if !w.holds(entry.Body) || !redact.MayHoldSecrets(headerValue(entry.Headers, "Content-Type")) {
			continue
		}
		if _, done := rewritten[entry.Body]; !done {
			if rewritten[entry.Body], err = w.rewriteBody(entry.Body, change); err != nil {
				return nil, err
			}
			if now := rewritten[entry.Body]; now != entry.Body && now.Size <= maxHashed {
				hashes = append(hashes, w.changedHashes(entry.Body, now)...)
			}
		}
		entries[i].Body = rewritten[entry.Body]
		if records.Checkpoints.DocumentSHA256 == entry.Body.SHA256 {
			records.Checkpoints.DocumentSHA256 = entries[i].Body.SHA256
		}
	}
	return hashes, nil
}

func (w *Writer) rewriteBody(body Body, change rewrite) (Body, error) {
	from, err := w.OpenBody(body)
	if err != nil {
		return body, w.explain(err)
	}
	defer from.Close()
	// Most bodies hold no secret, and are not written again.
	if changed, err := change(io.Discard, from); err != nil || !changed {
		return body, err
	}
	to, err := w.NewBody()
	if err != nil {
		return body, err
	}
	defer to.Abort()
	if _, err = from.Seek(0, io.SeekStart); err == nil {
		_, err = change(to, from)
	}
	if err != nil {
		return body, err
	}
	return to.Commit()
}

func (w *Writer) changedHashes(before, after Body) (pairs []string) {
	hashed := func(body Body) (parts [][]byte) {
		file, err := w.OpenBody(body)
		if err != nil {
			return nil
		}
		defer file.Close()
		text, _ := io.ReadAll(file)
		for _, code := range inlineCode.FindAllSubmatch(text, -1) {
			parts = append(parts, bytes.ReplaceAll(code[1], []byte("\r\n"), []byte("\n")))
		}
		return append(parts, text)
	}
	old, current := hashed(before), hashed(after)
	for i := range min(len(old), len(current)) {
		if !bytes.Equal(old[i], current[i]) {
			was, is := integrityOf(old[i]), integrityOf(current[i])
			for k := range was {
				pairs = append(pairs, was[k], is[k])
			}
		}
	}
	return pairs
}

func integrityOf(code []byte) []string {
	a, b, c := sha256.Sum256(code), sha512.Sum384(code), sha512.Sum512(code)
	return []string{base64.RawStdEncoding.EncodeToString(a[:]), base64.RawStdEncoding.EncodeToString(b[:]), base64.RawStdEncoding.EncodeToString(c[:])}
}
