package pass

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/drive"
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
	err := record.Err
	network, _ := errors.AsType[*net.OpError](err)
	switch {
	case err == nil, traffic.FetchedByUs(record.Resource), record.Outcome != archive.Failed && record.Outcome != archive.Cut:
		return false
	case errors.As(err, new(*httpread.MalformedError)), errors.As(err, new(x509.UnknownAuthorityError)):
		return true
	case errors.Is(err, io.ErrUnexpectedEOF):
		return record.Protocol == "HTTP/2.0"
	// A server that finds our TLS wanting says so in an alert.
	case network != nil:
		return network.Op == "remote error"
	}
	for _, certain := range []error{io.EOF, context.Canceled, context.DeadlineExceeded, upstream.ErrBlocked, traffic.ErrOverBudget} {
		if errors.Is(err, certain) {
			return false
		}
	}
	// net/http exports no type for the resets and farewells that an HTTP/2 server sends.
	return record.Resource != "websocket" && !errors.As(err, new(*net.DNSError)) && !errors.As(err, new(*upstream.ProxyError)) &&
		!errors.As(err, new(*upstream.PrivateAddressError)) && !strings.Contains(err.Error(), "received from peer") && !strings.Contains(err.Error(), "server sent GOAWAY")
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
		Trusted: record.Status != 0 || errors.As(record.Err, new(*httpread.MalformedError)),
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
