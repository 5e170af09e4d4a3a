package archive

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/clonegate/clonegate/internal/sys/version"
)

// The types below are network.har: HAR 1.2, with what it has no place for in fields that begin with "_".

type harDocument struct {
	Log harLog `json:"log"`
}

type harLog struct {
	Version       string     `json:"version"`
	Creator       harCreator `json:"creator"`
	FormatVersion int        `json:"_version"`
	RunID         string     `json:"_runId"`
	URL           string     `json:"_url"`
	Pages         []Page     `json:"_pages,omitempty"`
	Entries       harEntries `json:"entries"`
}

// harEntries stops reading at the limit, before a forged list of tiny entries can fill the memory.
type harEntries []harEntry

func (h *harEntries) UnmarshalJSON(content []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(content))
	return readGroup(decoder, '[', func() error {
		if len(*h) == maxEntries {
			return errTooManyEntries
		}
		*h = append(*h, harEntry{})
		return decoder.Decode(&(*h)[len(*h)-1])
	})
}

type harCreator struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

type harEntry struct {
	Started  time.Time   `json:"startedDateTime"`
	Time     float64     `json:"time"`
	Request  harRequest  `json:"request"`
	Response harResponse `json:"response"`
	Cache    struct{}    `json:"cache"`
	Timings  harTimings  `json:"timings"`
	Offset   float64     `json:"_offset"`
	Resource string      `json:"_resourceType,omitempty"`
	Journey  int         `json:"_journey,omitempty"`
	Outcome  Outcome     `json:"_outcome"`
	Error    string      `json:"_error,omitempty"`
	Messages []Message   `json:"_messages,omitempty"`
}

// harMessage is what a request and a response share. Cookies stays empty: they are in the headers.
type harMessage struct {
	HTTPVersion string      `json:"httpVersion"`
	Cookies     []struct{}  `json:"cookies"`
	Headers     []harHeader `json:"headers"`
	HeadersSize int64       `json:"headersSize"`
	BodySize    int64       `json:"bodySize"`
}

type harRequest struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	harMessage
	QueryString []Header `json:"queryString"`
	Digest      string   `json:"_bodyDigest,omitempty"`
}

type harResponse struct {
	Status     int    `json:"status"`
	StatusText string `json:"statusText"`
	harMessage
	Content     harContent `json:"content"`
	RedirectURL string     `json:"redirectURL"`
}

type harHeader struct {
	Header
	// Bytes holds a value that is not UTF-8, which a JSON string would damage.
	Bytes []byte `json:"_bytes,omitempty"`
}

type harContent struct {
	Size     int64  `json:"size"`
	MimeType string `json:"mimeType"`
	File     string `json:"_file,omitempty"`
	Encoded  bool   `json:"_encoded,omitempty"`
}

type harTimings struct {
	Send    float64 `json:"send"`
	Wait    float64 `json:"wait"`
	Receive float64 `json:"receive"`
}

func encodeHAR(s stamp, records Records, entries []Entry) harDocument {
	log := harLog{
		Version: "1.2", Creator: harCreator{"clonegate", version.String()},
		FormatVersion: s.Version, RunID: s.RunID, URL: records.URL, Pages: records.Pages, Entries: make([]harEntry, len(entries)),
	}
	for i, entry := range entries {
		log.Entries[i] = encodeEntry(entry)
	}
	return harDocument{log}
}

func encodeEntry(e Entry) harEntry {
	content := harContent{Size: e.Body.Size, MimeType: cmp.Or(headerValue(e.Headers, "Content-Type"), "x-unknown"), Encoded: e.Encoded}
	if e.Body != (Body{}) {
		content.File = e.Body.path()
	}
	wait, receive := max(e.Wait, 0), max(e.Receive, 0)
	return harEntry{
		Started: e.Started.UTC(), Time: milliseconds(wait + receive), Offset: milliseconds(e.Offset),
		Timings: harTimings{Wait: milliseconds(wait), Receive: milliseconds(receive)},
		Request: harRequest{
			Method: e.Method, URL: e.URL, harMessage: encodeMessage(e.Protocol, e.RequestHeaders),
			QueryString: queryString(e.URL), Digest: e.RequestDigest,
		},
		Response: harResponse{
			Status: e.Status, StatusText: http.StatusText(e.Status), harMessage: encodeMessage(e.Protocol, e.Headers),
			Content: content, RedirectURL: headerValue(e.Headers, "Location"),
		},
		Resource: e.Resource, Journey: e.Journey, Outcome: e.Outcome, Error: e.Error, Messages: e.Messages,
	}
}

func encodeMessage(protocol string, headers []Header) harMessage {
	message := harMessage{HTTPVersion: protocol, Cookies: []struct{}{}, Headers: make([]harHeader, len(headers)), HeadersSize: -1, BodySize: -1}
	for i, header := range headers {
		message.Headers[i].Header = header
		if !utf8.ValidString(header.Value) {
			message.Headers[i].Bytes = []byte(header.Value)
		}
	}
	return message
}

func queryString(rawURL string) []Header {
	rawURL, _, _ = strings.Cut(rawURL, "#")
	_, query, _ := strings.Cut(rawURL, "?")
	decoded := func(s string) string {
		plain, _ := url.QueryUnescape(s)
		return cmp.Or(plain, s)
	}
	pairs := []Header{}
	for pair := range strings.SplitSeq(query, "&") {
		if name, value, _ := strings.Cut(pair, "="); pair != "" {
			pairs = append(pairs, Header{decoded(name), decoded(value)})
		}
	}
	return pairs
}

func (h harEntry) decode() (Entry, error) {
	content := h.Response.Content
	sum, inBodies := strings.CutPrefix(content.File, bodiesDir+"/")
	if content.File != "" && (!inBodies || !sha256Hex.MatchString(sum)) {
		return Entry{}, fmt.Errorf("its body is at %q, which is not a body file of the archive", content.File)
	}
	return Entry{
		Method: h.Request.Method, URL: h.Request.URL, RequestHeaders: h.Request.headers(), RequestDigest: h.Request.Digest,
		Resource: h.Resource, Journey: h.Journey, Outcome: h.Outcome, Error: h.Error, Messages: h.Messages,
		Status: h.Response.Status, Protocol: h.Response.HTTPVersion, Headers: h.Response.headers(),
		Body: Body{SHA256: sum, Size: content.Size}, Encoded: content.Encoded,
		Started: h.Started, Offset: duration(h.Offset), Wait: duration(h.Timings.Wait), Receive: duration(h.Timings.Receive),
	}, nil
}

func (m harMessage) headers() []Header {
	var headers []Header
	for _, header := range m.Headers {
		if header.Bytes != nil {
			header.Value = string(header.Bytes)
		}
		headers = append(headers, header.Header)
	}
	return headers
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// duration reads milliseconds, within bounds that cannot overflow when a few are added up.
func duration(ms float64) time.Duration {
	const year = 365 * 24 * 3600 * 1000
	return time.Duration(math.Round(min(max(ms, -year), year) * float64(time.Millisecond)))
}
