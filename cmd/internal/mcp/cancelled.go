package mcp

import (
	"bytes"
	"crypto/rand"
	"io"
	"net/http"
)

// unanswered is the result of a call that its client cancelled. The protocol wants no answer to such a call, and mcp-go
// always writes one, so each transport's writer drops the message that holds this. No page can guess it.
var unanswered = rand.Text()

// answers relies on mcp-go writing each message at once.
type answers struct{ io.Writer }

func (w answers) Write(message []byte) (int, error) {
	if bytes.Contains(message, []byte(unanswered)) {
		return len(message), nil
	}
	return w.Writer.Write(message)
}

// httpAnswers ends a cancelled call's response as a stream with no event, since an empty body is no JSON.
type httpAnswers struct{ http.ResponseWriter }

// WriteHeader leaves 200 to the first Write, so that the content type can still change.
func (w httpAnswers) WriteHeader(status int) {
	if status != http.StatusOK {
		w.ResponseWriter.WriteHeader(status)
	}
}

func (w httpAnswers) Write(message []byte) (int, error) {
	if bytes.Contains(message, []byte(unanswered)) {
		w.Header().Set("Content-Type", "text/event-stream")
	}
	return answers{w.ResponseWriter}.Write(message)
}

func (w httpAnswers) Flush() { _ = http.NewResponseController(w.ResponseWriter).Flush() }
