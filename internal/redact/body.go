package redact

import (
	"bufio"
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"mime"
	"mime/multipart"
	"regexp"
	"slices"
	"strings"
)

// maxForm is how much of a form is searched for secret fields. The rest is digested as it is.
const maxForm = 4 << 20

// formStart recognises a form that was sent as text/plain, or as a WebSocket message.
var formStart = regexp.MustCompile(`^[\w.%\[\]-]+=\S*$`)

// BodyDigest returns the salted digest that stands for a request body or a sent WebSocket message,
// or "" for an empty one. Secret-named fields are blanked first, so the digest cannot confirm
// a guessed password, and a multipart boundary does not count. It reads body to its end.
func (r Rules) BodyDigest(contentType string, body io.Reader) (string, error) {
	source := &watchedReader{from: body}
	in := bufio.NewReader(source)
	if _, err := in.Peek(1); err != nil {
		return "", source.err
	}
	sum := r.newHash()
	mediaType, parameters, _ := mime.ParseMediaType(contentType)
	if boundary := parameters["boundary"]; boundary != "" {
		raw := r.newHash()
		// Package multipart takes the end of its input, inside a part's header, for the closing boundary.
		parts := io.MultiReader(io.TeeReader(in, raw), strings.NewReader("\r\n"), unexpectedEnd{})
		if r.digestParts(sum, multipart.NewReader(parts, boundary)) != nil {
			sum = raw
		}
		_, _ = io.Copy(raw, in)
	} else {
		if len(r.VolatileBodyFields) > 0 {
			start, _ := io.ReadAll(io.LimitReader(in, maxForm))
			in = bufio.NewReader(io.MultiReader(bytes.NewReader(r.withoutVolatile(start)), in))
		}
		digestContent(sum, mediaType, in)
	}
	if source.err != nil {
		return "", source.err
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}

func (r Rules) newHash() hash.Hash { return hmac.New(sha256.New, []byte(r.Salt)) }

// digestContent ignores read errors, which the watchedReader beneath it keeps.
func digestContent(sum hash.Hash, mediaType string, in *bufio.Reader) {
	head, _ := in.Peek(sniffLength)
	switch {
	case looksLikeJSON(head):
		blanker := newJSONBlanker(sum, 0)
		_, _ = io.Copy(blanker, in)
		blanker.flush()
	case mediaType == "application/x-www-form-urlencoded", formStart.Match(head):
		form, _ := io.ReadAll(io.LimitReader(in, maxForm))
		_, _ = io.WriteString(sum, pairs(string(form), secretField, 0))
	}
	_, _ = io.Copy(sum, in)
}

func (r Rules) digestParts(sum hash.Hash, parts *multipart.Reader) error {
	in := bufio.NewReader(nil)
	for {
		part, err := parts.NextRawPart()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		content := r.newHash()
		if !secretField(part.FormName()) && !slices.Contains(r.VolatileBodyFields, part.FormName()) {
			in.Reset(part)
			digestContent(content, "", in)
		}
		fmt.Fprintf(sum, "%q %q %x\n", part.Header.Get("Content-Disposition"), part.Header.Get("Content-Type"), content.Sum(nil))
	}
}

type unexpectedEnd struct{}

func (unexpectedEnd) Read([]byte) (int, error) { return 0, io.ErrUnexpectedEOF }

// watchedReader tells a body that could not be read from one that could not be parsed.
type watchedReader struct {
	from io.Reader
	err  error
}

func (w *watchedReader) Read(p []byte) (int, error) {
	if w.from == nil {
		return 0, io.EOF
	}
	n, err := w.from.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		w.err = err
	}
	return n, err
}
