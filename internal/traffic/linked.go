package traffic

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/evidence/facts"
	"github.com/clonegate/clonegate/internal/explore"
)

// linkedResource is the Resource of an icon or a manifest, which a headless browser does not fetch.
const linkedResource = "linked-file"

const maxLinkedFile = 64 << 20

// FetchedByUs is true for the Resource of an entry that the page did not ask for.
func FetchedByUs(resource string) bool {
	return resource == SourceMapResource || resource == linkedResource
}

// FetchLinkedFile gets a file that the head names, under the rules for the page's own requests. It sends no cookie.
func (p *Proxy) FetchLinkedFile(ctx context.Context, address, userAgent string) (file facts.File, found bool) {
	return p.fetch(ctx, linkedResource, address, http.Header{"User-Agent": {userAgent}})
}

// SourceMap gets the map that a script or a style sheet names, or nil.
func (p *Proxy) SourceMap(ctx context.Context, address string, declarer archive.Entry) []byte {
	header := http.Header{"User-Agent": {headerValue(declarer.RequestHeaders, "User-Agent")}}
	if cookie := headerValue(declarer.RequestHeaders, "Cookie"); cookie != "" && originOf(address) == originOf(declarer.URL) {
		header.Set("Cookie", cookie)
	}
	if file, found := p.fetch(ctx, SourceMapResource, address, header); found && file.Status == http.StatusOK {
		return file.Body
	}
	return nil
}

// DeclaredMap returns the source map that a response's header names.
func DeclaredMap(entry archive.Entry) string {
	return cmp.Or(headerValue(entry.Headers, "SourceMap"), headerValue(entry.Headers, "X-SourceMap"))
}

func originOf(address string) string {
	parts := strings.SplitN(address, "/", 4)
	return strings.Join(parts[:min(3, len(parts))], "/")
}

func (p *Proxy) fetch(ctx context.Context, resource, address string, header http.Header) (file facts.File, found bool) {
	ctx, cancel := context.WithTimeout(ctx, 2*Patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, http.NoBody)
	if err != nil {
		return file, false
	}
	request.URL.Fragment, request.Header = "", header
	header.Set("Accept-Encoding", "gzip")
	x := p.newExchange(resource)
	x.Release(Patience)
	defer x.begin(archive.Failed, nil)
	x.describe(request, request.URL.String(), nil)
	from, _ := p.route(Outgoing{Kind: explore.Request, Method: request.Method, URL: request.URL.String()})
	if from == nil {
		return file, false
	}
	got := from.prepare(x, request, nil)()
	if got.finish != nil {
		defer got.finish()
	}
	// What an archive lacks here, the page does not miss.
	if x.record.Miss == nil {
		defer x.finish()
	}
	if x.record.Outcome != archive.Answered || got.body == nil {
		return file, false
	}
	file = facts.File{Status: x.record.Status, ContentType: headerValue(x.record.Headers, "Content-Type")}
	file.Body, err = io.ReadAll(io.LimitReader(got.body, maxLinkedFile))
	return file, err == nil
}
