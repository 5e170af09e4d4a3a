package traffic

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/clonegate/clonegate/archive"
)

// SourceMapResource is the Resource of an entry that the capture fetched, and the page did not.
const SourceMapResource = "source-map"

const (
	maxSourceMaps    = 500
	maxMapRedirects  = 5
	maxScannedSource = 32 << 20
)

var mapComment = regexp.MustCompile(`/[/*][#@]\s*sourceMappingURL=([^\s*'"<` + "`" + `]+)`)

// FetchSourceMaps records the maps that the recorded code declares, and reports whether it declares any, inline ones included.
func (p *Proxy) FetchSourceMaps(ctx context.Context) bool {
	s := p.live
	if s == nil || !s.config.Record {
		return false
	}
	// Maps are bounded by what is left of the budget, but must not use it up for the steps that follow.
	defer s.bytes.Store(s.bytes.Load())
	traffic, rules := p.Traffic(), p.SendRules()
	have := map[string]bool{}
	for _, record := range traffic {
		have[record.URL] = true
	}
	var group errgroup.Group
	group.SetLimit(6)
	wanted := 0
	for _, record := range traffic {
		base, err := url.Parse(record.URL)
		if err != nil || record.Repeat {
			continue
		}
		for _, reference := range s.declaredMaps(record.Entry) {
			s.declaresMap = true
			target, err := base.Parse(reference)
			if err != nil || !strings.HasPrefix(target.Scheme, "http") || have[target.String()] || wanted == maxSourceMaps ||
				!rules.Reaches(http.MethodGet, target.String()) || p.shared.isSealed(p.rules.Key("", target.String())) {
				continue
			}
			have[target.String()] = true
			wanted++
			group.Go(func() error {
				s.fetchMap(ctx, target, record.Entry, base)
				return nil
			})
		}
	}
	_ = group.Wait()
	return s.declaresMap
}

func (s *live) declaredMaps(entry archive.Entry) []string {
	contentType := headerValue(entry.Headers, "Content-Type")
	isCode := strings.Contains(contentType, "script") || strings.Contains(contentType, "css") || entry.Resource == "script"
	if entry.Outcome != archive.Answered || !isCode && entry.Resource != "document" || entry.Body.Size == 0 {
		return nil
	}
	for _, name := range []string{"SourceMap", "X-SourceMap"} {
		if reference := headerValue(entry.Headers, name); reference != "" {
			return []string{reference}
		}
	}
	store, err := s.config.Store()
	if err != nil {
		return nil
	}
	body, err := store.OpenBody(entry.Body)
	if err != nil {
		return nil
	}
	defer body.Close()
	_, _ = body.Seek(max(0, entry.Body.Size-maxScannedSource), io.SeekStart)
	source, _ := io.ReadAll(body)
	var references []string
	// A plain search comes first, because the pattern is slow on megabytes of code.
	for text := string(source); ; {
		at := strings.Index(text, "sourceMappingURL=")
		if at < 0 {
			break
		}
		if match := mapComment.FindStringSubmatch(text[max(0, at-8):min(len(text), at+2100)]); match != nil {
			references = append(references, match[1])
		}
		text = text[at+len("sourceMappingURL="):]
	}
	if isCode && len(references) > 1 {
		return references[len(references)-1:]
	}
	return references
}

func (s *live) fetchMap(ctx context.Context, target *url.URL, declarer archive.Entry, from *url.URL) {
	for range maxMapRedirects {
		request := &http.Request{Method: http.MethodGet, URL: target, Body: http.NoBody, Header: http.Header{
			"User-Agent": {headerValue(declarer.RequestHeaders, "User-Agent")}, "Accept-Encoding": {"gzip"},
		}}
		if cookie := headerValue(declarer.RequestHeaders, "Cookie"); cookie != "" && target.Scheme == from.Scheme && target.Host == from.Host {
			request.Header.Set("Cookie", cookie)
		}
		x := s.proxy.newExchange(SourceMapResource)
		x.Release(Patience)
		x.describe(request, target.String(), nil)
		d := s.download(ctx, request)
		if got := s.take(ctx, x, d); got.finish != nil {
			got.finish()
		}
		d.abandon()
		x.finish()
		location := headerValue(x.record.Headers, "Location")
		next, err := target.Parse(location)
		if x.record.Status/100 != 3 || location == "" || err != nil {
			return
		}
		target = next
	}
}
