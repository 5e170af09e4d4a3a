package traffic

import (
	"bytes"
	"io"
	"net/http"
	"slices"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
)

// Stub is an answer that a proxy gives in place of a side's own.
type Stub struct {
	// Answers chooses the requests.
	Answers     func(method, url, resource string) bool
	Status      int
	ContentType string
	Body        []byte
}

// Fail has the requests for data of one template, or all if it is empty, answered with a server's error from now on.
func (p *Proxy) Fail(origin, template string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stubs = append(slices.Clip(p.stubs), Stub{
		Answers: func(method, url, resource string) bool {
			return explore.Affects(template, origin, method, url, resource)
		},
		Status: http.StatusInternalServerError, ContentType: "text/plain", Body: []byte(http.StatusText(http.StatusInternalServerError)),
	})
}

// stubFor returns the latest stub that answers a request, or nil.
func (p *Proxy) stubFor(method, url, resource string) source {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, stub := range slices.Backward(p.stubs) {
		if stub.Answers(method, url, resource) {
			return stub
		}
	}
	return nil
}

func (s Stub) prepare(x *Exchange, r *http.Request, _ []byte) func() answer {
	return func() answer {
		record := &x.record
		record.Outcome, record.Status, record.Body.Size, record.Repeat, record.Stubbed = archive.Answered, s.Status, int64(len(s.Body)), true, true
		record.Headers = []archive.Header{{Name: "Content-Type", Value: s.ContentType}}
		if origin := r.Header.Get("Origin"); origin != "" {
			record.Headers = append(record.Headers, archive.Header{Name: "Access-Control-Allow-Origin", Value: origin}, archive.Header{Name: "Access-Control-Allow-Credentials", Value: "true"})
		}
		return answer{body: bytes.NewReader(s.Body)}
	}
}

func (Stub) socket(x *Exchange, r *http.Request) socketAnswer { return notCovered{}.socket(x, r) }

// maxEdited is the largest body that Config.Edit is given.
const maxEdited = 32 << 20

// edited returns a body as the page is to get it, and its size.
func (x *Exchange) edited(body io.ReadSeeker) (io.ReadSeeker, int64) {
	entry := x.record.Entry
	entry.Resource = x.resource
	isText := slices.Contains([]string{"document", "script", "stylesheet", "fetch", "xhr"}, entry.Resource)
	if x.proxy.edit == nil || !isText || entry.Outcome != archive.Answered || entry.Encoded || entry.Status == http.StatusPartialContent || entry.Body.Size > maxEdited {
		return body, entry.Body.Size
	}
	data, _ := io.ReadAll(body)
	data = x.proxy.edit(entry, data)
	return bytes.NewReader(data), int64(len(data))
}
