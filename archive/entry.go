package archive

import (
	"maps"
	"net/http"
	"slices"
	"time"
)

// Entry is one request and what came of it. It is stored as a HAR 1.2 entry.
type Entry struct {
	Method string
	URL    string
	// RequestHeaders and Headers, the response's, keep repeated names.
	RequestHeaders []Header
	Headers        []Header
	// RequestDigest stands for the request's body, which is never stored. It is empty for no body.
	RequestDigest string
	// RequestBody is a small body, held in memory until all secrets are known, since its digest must not depend on them.
	RequestBody []byte
	// Resource is what the browser wanted, in lower case: document, script, fetch, websocket and so on.
	Resource string
	// Journey is 0 for the first journey, and else counts from 1 in Transcript.Journeys.
	Journey int

	Outcome Outcome
	// Error says why an exchange failed or was cut.
	Error    string
	Status   int
	Protocol string
	// Body holds the response with its content encoding undone, unless Encoded is set.
	Body Body
	// Encoded means that the content encoding was not understood, so Body is as it was sent.
	Encoded bool
	// Messages is a WebSocket's dialogue, or the pieces in which a streamed Body reached the page.
	Messages []Message

	Started time.Time
	// Offset runs from the navigation to the request, Wait on to the first byte, Receive on to the last.
	Offset, Wait, Receive time.Duration
}

// Header is one header line.
type Header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// HeaderLines lists a header's lines by name. Those of one name keep their order.
func HeaderLines(header http.Header) (lines []Header) {
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			lines = append(lines, Header{name, value})
		}
	}
	return lines
}

// Outcome says how an exchange ended.
type Outcome string

// The outcomes of an exchange.
const (
	Answered   Outcome = "answered"   // a whole response
	Failed     Outcome = "failed"     // no response: refused, reset, or blocked by a host rule
	Cut        Outcome = "cut"        // the connection broke during the body
	LeftOpen   Outcome = "left-open"  // a stream that had not ended when the capture did
	Unanswered Outcome = "unanswered" // still waiting for a response when the capture ended
	Bodyless   Outcome = "bodyless"   // the response had a body that the archive does not hold
)

// Body names a content-addressed file of the archive. The zero Body is empty.
type Body struct {
	SHA256 string
	Size   int64
}

// Message is one WebSocket message, or one piece of a streamed body.
type Message struct {
	// Sent is true for a message from the page. Only its Digest is kept.
	Sent   bool   `json:"sent,omitempty"`
	Digest string `json:"digest,omitempty"`
	// AfterMs is page time since the page last sent a message, or since the stream opened.
	AfterMs int64 `json:"afterMs"`
	Binary  bool  `json:"binary,omitempty"`
	// Size counts the bytes that a received message takes from the entry's Body, in order.
	Size int64 `json:"size,omitempty"`
	// Close marks the server's end of the stream. Code and Reason are a WebSocket's.
	Close  bool   `json:"close,omitempty"`
	Code   int    `json:"code,omitempty"`
	Reason string `json:"reason,omitempty"`
}
