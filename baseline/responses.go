package baseline

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/settings/storagestate"
)

// storedOrigin stands for the app's own, whose port may be another in each run.
const storedOrigin = "http://app.localhost"

// response is one answer, with nothing in it that varies from run to run by itself.
type response struct {
	// Request is the method and the address, which has no origin if it is the app's own.
	Request  string            `json:"request"`
	Sent     string            `json:"sent,omitempty"`
	Range    string            `json:"range,omitempty"`
	Resource string            `json:"as"`
	Outcome  archive.Outcome   `json:"outcome,omitempty"`
	Error    string            `json:"error,omitempty"`
	Status   int               `json:"status,omitempty"`
	Body     string            `json:"body,omitempty"`
	Encoded  bool              `json:"encoded,omitempty"`
	Headers  []string          `json:"headers,omitempty"`
	Messages []archive.Message `json:"messages,omitempty"`
}

var volatileHeader = regexp.MustCompile(`(?i)^(date|age|expires|etag|last-modified|connection|keep-alive|content-length|transfer-encoding|server-timing|via|report-to|nel|alt-svc|` +
	`cf-.*|x-amz.*|x-(cache|served-by|timer|runtime|response-time|vercel|nf|fastly|github)\b.*|.*(request|trace|correlation|ray)-?id|trace(parent|state))$`)

// moving returns what puts one origin in the place of another, however it is written.
func moving(from, to string) *strings.Replacer {
	host := func(origin string) string { return origin[strings.Index(origin, "//")+2:] }
	socket := func(origin string) string { return strings.Replace(origin, "http", "ws", 1) }
	pairs := []string{from, to, socket(from), socket(to), url.QueryEscape(from), url.QueryEscape(to), strings.ReplaceAll(from, "/", `\/`), strings.ReplaceAll(to, "/", `\/`)}
	// A bare name could be any word.
	if strings.Contains(host(from), ":") || from == storedOrigin {
		pairs = append(pairs, host(from), host(to))
	}
	return strings.NewReplacer(pairs...)
}

// keep turns the entries of a published archive into responses, and returns their bodies too.
func keep(a *archive.Archive, origin string) (responses []response, bodies map[string][]byte, err error) {
	move, bodies := moving(origin, storedOrigin), map[string][]byte{}
	for _, entry := range a.Entries {
		r := response{
			Request: entry.Method + " " + strings.TrimPrefix(move.Replace(entry.URL), storedOrigin), Sent: entry.RequestDigest, Resource: entry.Resource,
			Status: entry.Status, Encoded: entry.Encoded, Messages: entry.Messages, Range: headerOf(entry.RequestHeaders, "Range"),
		}
		if entry.Outcome != archive.Answered {
			r.Outcome, r.Error = entry.Outcome, move.Replace(entry.Error)
		}
		// A cookie's lifetime is counted from the date.
		dated := slices.ContainsFunc(entry.Headers, func(h archive.Header) bool {
			return isCookie(h.Name) && strings.Contains(strings.ToLower(h.Value), "expires=")
		})
		for _, header := range entry.Headers {
			if !volatileHeader.MatchString(header.Name) || dated && strings.EqualFold(header.Name, "Date") {
				r.Headers = append(r.Headers, strings.ToLower(header.Name)+": "+move.Replace(header.Value))
			}
		}
		if entry.Body.Size > 0 {
			body, err := readBody(a, entry.Body)
			if err != nil {
				return nil, nil, err
			}
			if len(entry.Messages) == 0 && utf8.Valid(body) {
				body = []byte(move.Replace(string(body)))
			}
			r.Body = hashOf(body) + extensionOf(entry)
			bodies[r.Body] = body
		}
		responses = append(responses, r)
	}
	return slices.Concat(byRequest(responses)...), bodies, nil
}

func readBody(a *archive.Archive, body archive.Body) ([]byte, error) {
	file, err := a.OpenBody(body)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

func isCookie(header string) bool { return strings.HasPrefix(strings.ToLower(header), "set-cookie") }

func headerOf(headers []archive.Header, name string) string {
	if at := slices.IndexFunc(headers, func(h archive.Header) bool { return strings.EqualFold(h.Name, name) }); at >= 0 {
		return headers[at].Value
	}
	return ""
}

// extensionOf lets an editor and a secret scan tell what a body is.
func extensionOf(entry archive.Entry) string {
	mediaType, _, _ := mime.ParseMediaType(headerOf(entry.Headers, "Content-Type"))
	for _, kind := range []string{"html", "css", "json", "svg"} {
		if strings.Contains(mediaType, kind) {
			return "." + kind
		}
	}
	address, _, _ := strings.Cut(entry.URL, "?")
	if extension := strings.ToLower(path.Ext(address)); bodyName.MatchString(hashOf(nil) + extension) {
		return extension
	}
	return ""
}

// byRequest groups responses in the order of their requests' names. A replay repeats the last answer, so answers that are all alike are kept once.
func byRequest(responses []response) (groups [][]response) {
	for _, r := range slices.SortedStableFunc(slices.Values(responses), func(a, b response) int { return strings.Compare(a.Request, b.Request) }) {
		if last := len(groups) - 1; last >= 0 && groups[last][0].Request == r.Request {
			groups[last] = append(groups[last], r)
		} else {
			groups = append(groups, []response{r})
		}
	}
	for i, group := range groups {
		if !slices.ContainsFunc(group, func(r response) bool { return !sameResponses([]response{r}, group[:1]) }) {
			groups[i] = group[:1]
		}
	}
	return groups
}

var cookieValues = regexp.MustCompile(`(?i)(^[^=]*|; *expires)=[^;]*`)

// withoutCookies leaves out the values that only a server reads, which are made up for each visit.
func withoutCookies(responses []response) []response {
	responses = slices.Clone(responses)
	for i, r := range responses {
		responses[i].Headers = slices.Clone(r.Headers)
		for k, header := range r.Headers {
			if strings.HasPrefix(header, "date:") {
				responses[i].Headers[k] = "date"
			} else if isCookie(header) && strings.Contains(strings.ToLower(header), "httponly") {
				responses[i].Headers[k] = cookieValues.ReplaceAllString(header, "$1")
			}
		}
	}
	return responses
}

func sameResponses(a, b []response) bool {
	return bytes.Equal(encode(withoutCookies(a), 0), encode(withoutCookies(b), 0))
}

// movedState returns a storage state, which may be nil, as if it had been saved at an origin.
func movedState(stored json.RawMessage, origin string) json.RawMessage {
	state := storagestate.FromArchive(stored)
	address, err := url.Parse(origin)
	if state == nil || err != nil {
		return nil
	}
	return bytes.TrimSpace(encode(state.MovedTo(address), 0))
}

// records returns what a replay at an origin goes by.
func (b *Baseline) records(origin string) archive.Records {
	return archive.Records{
		URL: origin + b.Start, Normalization: b.Normalization, Transcript: archive.Transcript{Interact: true},
		Environment: archive.Environment{Replay: b.Settings, OnlyHosts: b.OnlyHosts, BlockHosts: b.BlockHosts, LoggedIn: b.SignedIn, User: b.User, StorageState: movedState(b.StorageState, origin)},
	}
}

// replay makes an archive of some responses, as if the app had given them at an origin.
func (b *Baseline) replay(origin string, responses []response, bodies map[string][]byte) *archive.Archive {
	move, moved := moving(storedOrigin, origin), map[string][]byte{}
	var entries []archive.Entry
	for _, r := range responses {
		method, address, _ := strings.Cut(r.Request, " ")
		if strings.HasPrefix(address, "/") {
			address = storedOrigin + address
		}
		entry := archive.Entry{
			Method: method, URL: move.Replace(address), RequestDigest: r.Sent, Resource: r.Resource, Outcome: cmp.Or(r.Outcome, archive.Answered), Error: move.Replace(r.Error),
			Status: r.Status, Encoded: r.Encoded, Messages: r.Messages, RequestHeaders: []archive.Header{{Name: "Range", Value: r.Range}},
		}
		for _, header := range r.Headers {
			name, value, _ := strings.Cut(header, ": ")
			entry.Headers = append(entry.Headers, archive.Header{Name: name, Value: move.Replace(value)})
		}
		if body := bodies[r.Body]; len(body) > 0 {
			if len(r.Messages) == 0 && bytes.Contains(body, []byte("app.localhost")) && utf8.Valid(body) {
				body = []byte(move.Replace(string(body)))
			}
			entry.Body = archive.Body{SHA256: fmt.Sprintf("%x", sha256.Sum256(body)), Size: int64(len(body))}
			moved[entry.Body.SHA256] = body
		}
		entries = append(entries, entry)
	}
	a := archive.Assemble(b.records(origin), entries, func(body archive.Body) (io.ReadSeekCloser, error) {
		return inMemory{bytes.NewReader(moved[body.SHA256])}, nil
	})
	a.Dir = b.dir
	return a
}

type inMemory struct{ *bytes.Reader }

func (inMemory) Close() error { return nil }
