package traffic

import (
	"bytes"
	"io"
	"net/http"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/redact"
)

// Secrets are those that have passed through the proxy so far.
func (p *Proxy) Secrets() *redact.Secrets { return p.secrets }

func (p *Proxy) learnRequest(url string, header http.Header) {
	p.secrets.LearnURL(url)
	for name, values := range header {
		for _, value := range values {
			p.secrets.LearnHeader(name, value)
		}
	}
}

// learnResponse comes before the page can use what it is told. It leaves body at its start.
func (p *Proxy) learnResponse(entry *archive.Entry, body io.ReadSeeker) {
	for _, header := range entry.Headers {
		p.secrets.LearnHeader(header.Name, header.Value)
	}
	if body != nil {
		p.secrets.LearnReceived(headerValue(entry.Headers, "Content-Type"), body)
		_, _ = body.Seek(0, io.SeekStart)
	}
}

// BodyDigest stands for what a page sends. A live page sends a secret where its replay sends the stand-in, so both count alike.
func (p *Proxy) BodyDigest(contentType string, body []byte) string {
	p.secrets.LearnSent(body)
	return p.digestAsSent(contentType, p.secrets.ReplaceBytes(body))
}

// digestAsSent is the digest in an archive that was made without stand-ins.
func (p *Proxy) digestAsSent(contentType string, body []byte) string {
	digest, _ := p.rules.BodyDigest(contentType, bytes.NewReader(body))
	return digest
}

// withOwnSecrets gives a replayed page back the tokens that it made up itself, and that its server only repeated.
func (p *Proxy) withOwnSecrets(entry *archive.Entry, body io.ReadSeeker) io.ReadSeeker {
	if p.secrets.Empty() || entry.Body.Size > memoryLimit {
		return body
	}
	data, _ := io.ReadAll(body)
	return bytes.NewReader(p.secrets.Reversed().ReplaceBytes(data))
}
