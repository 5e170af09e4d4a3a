package chromium

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/security"

	"github.com/clonegate/clonegate/internal/chromium/cdp"
)

// PlainFetch is one GET that the browser makes with its own HTTP and TLS.
type PlainFetch struct {
	// Proxy passes bytes and reads none.
	Proxy       string
	Origin, URL string
	Header      http.Header
	// Trusted says that the server's certificate has been verified already.
	Trusted bool
}

// Fetches reports whether the browser can read the whole answer. It runs none of the site's code, and follows no redirect.
func (b *Browser) Fetches(ctx context.Context, plain PlainFetch) (bool, error) {
	pages := make(chan *cdp.Session, 1)
	incognito, err := b.NewContext(ctx, plain.Proxy, func(page cdp.Attached) { pages <- page.Session })
	if err != nil {
		return false, err
	}
	defer incognito.Close()
	incognito.OpenPage(100, 100)
	var s *cdp.Session
	select {
	case s = <-pages:
	case <-ctx.Done():
		return false, context.Cause(ctx)
	}
	s.Handle(func(event any) {
		paused, isPaused := event.(cdp.RequestPaused)
		switch {
		case !isPaused:
		// An empty page of the site's own origin may read the answer.
		case paused.ResourceType == "Document":
			cdp.Send(s, fetch.FulfillRequest, fetch.FulfillRequestParams{
				RequestID: paused.RequestID, ResponseCode: http.StatusOK, Body: []byte("<p>"), ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}},
			})
		case paused.Request.URL == plain.URL:
			s.Continue(paused, "", plain.Header)
		default:
			s.Abort(paused)
		}
	})
	cdp.Send(s, fetch.Enable, fetch.EnableParams{})
	cdp.Send(s, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: plain.Trusted})
	s.Start()
	if _, err := s.Navigate(plain.Origin + "/").Wait(ctx); err != nil {
		return false, err
	}
	address, _ := json.Marshal(plain.URL)
	read := fmt.Sprintf(`fetch(%s, {redirect: 'manual'}).then(r => r.body?.pipeTo(new WritableStream())).then(() => true, () => false)`, address)
	answer, err := cdp.Send(s, runtime.Evaluate, runtime.EvaluateParams{Expression: read, AwaitPromise: new(true)}).Wait(ctx)
	return err == nil && string(answer.Result.Value) == "true", err
}
