package pass

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/traffic"
	"github.com/clonegate/clonegate/internal/traffic/httpread"
	"github.com/clonegate/clonegate/internal/traffic/upstream"
)

const (
	maxControls  = 20
	controlLimit = 15 * time.Second
)

// Why a failure counts as clonegate's.
const (
	loadsInPlain = "a plain Chromium loads it"
	notRepeated  = "it could not be tried again in a plain Chromium"
)

// control finds the requests that failed only because clonegate's proxy stood between the page and its server.
// Both sides would lack them alike, so nothing else would show that the page is not what a visitor sees.
type control struct {
	// verdicts holds a func() string for each request, so that the passes of a run try it once.
	verdicts sync.Map
}

// blame sets OurFault on those records, to the reason.
func (c *control) blame(ctx context.Context, browser *chromium.Browser, rules upstream.Rules, records []traffic.Record) {
	tried := 0
	for i := range records {
		record := &records[i]
		if !mayBeOurFault(*record) {
			continue
		}
		tried++
		try := sync.OnceValue(func() string {
			if tried > maxControls {
				return notRepeated
			}
			return tryPlain(ctx, browser, rules, *record)
		})
		verdict, _ := c.verdicts.LoadOrStore(record.Method+" "+record.URL, try)
		record.OurFault = verdict.(func() string)()
	}
}

// mayBeOurFault is true where the server did answer, and we did not take the answer. A network that fails does so for any client.
func mayBeOurFault(record traffic.Record) bool {
	// Nobody reads the body of a redirect.
	if traffic.FetchedByUs(record.Resource) || record.Status/100 == 3 || record.Outcome != archive.Failed && record.Outcome != archive.Cut {
		return false
	}
	return errors.As(record.Err, new(*httpread.MalformedError)) || errors.As(record.Err, new(*upstream.ProtocolError))
}

// tryPlain returns "" if a plain Chromium fails too. Only a read is sent again.
func tryPlain(ctx context.Context, browser *chromium.Browser, rules upstream.Rules, record traffic.Record) string {
	parts := strings.SplitN(record.URL, "/", 4)
	origin, err := url.Parse(strings.Join(parts[:min(3, len(parts))], "/"))
	if err != nil || record.Method != http.MethodGet || record.Resource == "websocket" {
		return notRepeated
	}
	ctx, cancel := context.WithTimeout(ctx, controlLimit)
	defer cancel()
	client, err := upstream.New(rules)
	if err != nil {
		return notRepeated
	}
	defer client.Close()
	plain := chromium.PlainFetch{
		Origin: origin.String(), URL: record.URL, Header: http.Header{},
		Trusted: !errors.As(record.Err, new(*tls.CertificateVerificationError)),
	}
	for _, header := range record.RequestHeaders {
		plain.Header.Add(header.Name, header.Value)
	}
	if plain.Proxy, err = client.Relay(ctx, origin); err != nil {
		return notRepeated
	}
	switch loads, err := browser.Fetches(ctx, plain); {
	case err != nil:
		return notRepeated
	case loads:
		return loadsInPlain
	}
	return ""
}

// ownFailure keeps the site from being blamed for a page that only we could not load.
func (r *Result) ownFailure(err error) error {
	if load, failed := errors.AsType[*drive.LoadError](err); failed && !errors.As(err, new(*tls.CertificateVerificationError)) {
		for _, record := range r.Traffic {
			if record.Resource == "document" && record.OurFault == loadsInPlain {
				return fmt.Errorf("clonegate could not read the page (%s), although %s; please report it", load.Cause.Error(), loadsInPlain)
			}
		}
	}
	return err
}

// MayBeDisturbed reports whether there is a sign that the virtual clock or the hooks kept the page from what it does for a visitor:
// the page waited for something that it did not get, or it threw an error while it loaded.
func (r *Result) MayBeDisturbed(loadSteps int) bool {
	load := r.Checkpoints[:min(loadSteps+1, len(r.Checkpoints))]
	return r.Withheld || slices.ContainsFunc(load, func(c evidence.Checkpoint) bool { return len(c.Errors) > 0 })
}
