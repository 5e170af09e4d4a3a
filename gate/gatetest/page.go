package gatetest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/chromium/playwrightdriver"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/pass"
)

// settleEvery is how long a request that Playwright's action caused may wait to be released.
const settleEvery = 15 * time.Millisecond

// Page is a replayed archive, offline and at its own URL. Page time stands still until Advance moves it,
// so the page's timers and animation frames do not fire while Playwright waits. Requests are answered meanwhile.
//
// Use Advance, not Playwright's Clock, and stay on this page: Route, Request and new pages are outside the replay.
type Page struct {
	playwright.Page

	transcriber *pass.Transcriber
	advances    chan advance
	finish      context.CancelFunc
	done        chan struct{}
	nowMs       atomic.Int64

	driver        *playwright.Playwright
	disconnect    func()
	disconnecting sync.Once
	lostDriver    error

	// These are set when done is closed.
	aborted []archive.Miss
	err     error
}

type advance struct {
	ms   int64
	done chan struct{}
}

// OpenArchive verifies the archive in dir and loads its page, at page time 0 and undriven. The page stays open until
// the end of the spec or test, so it may be opened in BeforeEach. It needs Node 20 or later on PATH, and
// fetches Playwright's driver from the npm registry on first use.
func OpenArchive(ctx context.Context, dir string) (*Page, error) {
	p, err := openArchive(ctx, dir)
	if err != nil {
		return nil, unjudged{err}
	}
	if h := hostOf(ctx); h.known() {
		if !h.inSpec {
			plainChecks.Add(1)
		}
		h.atEnd(func(failed bool) {
			// The failure itself says only that the target closed.
			if _, err := p.Stop(); failed && errors.Is(err, playwrightdriver.ErrEnded) {
				h.fail(playwrightdriver.ErrEnded)
			}
		})
	}
	return p, nil
}

// unjudged is an error that a suite counts as no verdict when an assertion fails on it.
type unjudged struct{ error }

func (u unjudged) Error() string { return noVerdict(u.error) }

func (u unjudged) Unwrap() error { return u.error }

func openArchive(ctx context.Context, dir string) (*Page, error) {
	spec, err := pass.Archived(dir)
	if err != nil {
		return nil, err
	}
	spec.Journey = drive.RecordedJourney(nil)
	return openPage(ctx, spec, &pass.Transcriber{})
}

// openPage hands a pass's page to Playwright once its journey is over.
func openPage(ctx context.Context, spec pass.Spec, transcriber *pass.Transcriber) (*Page, error) {
	driver, err := sharedPlaywright(ctx)
	if err != nil {
		return nil, err
	}
	running, abort := context.WithCancelCause(Context(context.WithoutCancel(ctx)))
	// Ginkgo also cancels a node's context when the node ends well, and the page has to outlive a BeforeEach.
	unwatch := context.AfterFunc(ctx, func() {
		if cause := context.Cause(ctx); cause.Error() != "spec has finished" {
			abort(cause)
		}
	})
	open, finish := context.WithCancel(running)
	p := &Page{transcriber: transcriber, driver: driver, advances: make(chan advance), finish: finish, done: make(chan struct{})}
	loaded := make(chan string, 1)
	spec.Mode = chromium.Attachable
	spec.Then = func(ctx context.Context, page *drive.Page) error {
		loaded <- page.TargetID()
		return p.serve(ctx, page, open.Done())
	}
	go func() {
		defer close(p.done)
		defer abort(nil)
		defer unwatch()
		var seen *pass.Result
		if seen, p.err = pass.Run(running, spec); p.err == nil {
			p.aborted = seen.Misses()
		}
	}()
	select {
	case target := <-loaded:
		err = p.attach(running, driver, target)
	case <-p.done:
		err = p.err
	}
	if err != nil {
		if _, cause := p.Stop(); errors.Is(cause, playwrightdriver.ErrEnded) {
			err = playwrightdriver.ErrEnded
		}
		return nil, err
	}
	return p, nil
}

// serve owns the driver's page. The driver releases requests only while it settles or advances, so it never rests for long.
func (p *Page) serve(ctx context.Context, page *drive.Page, finished <-chan struct{}) error {
	for {
		p.nowMs.Store(page.Now())
		asked := advance{done: make(chan struct{})}
		select {
		case <-finished:
			return page.Advance(ctx, 0)
		case asked = <-p.advances:
		case <-time.After(settleEvery):
		}
		if err := page.Advance(ctx, p.transcriber.TakeOwed()+asked.ms); err != nil {
			return err
		}
		p.nowMs.Store(page.Now())
		close(asked.done)
	}
}

// attach connects Playwright to the browser, and finds the page with the given target id.
func (p *Page) attach(ctx context.Context, driver *playwright.Playwright, target string) error {
	b, err := chromium.Get(ctx, chromium.Attachable)
	if err != nil {
		return err
	}
	endpoint, err := b.Endpoint()
	if err != nil {
		return err
	}
	// Playwright's defaults would override the colour scheme that the archive was captured with.
	connection, err := driver.Chromium.ConnectOverCDP(endpoint, playwright.BrowserTypeConnectOverCDPOptions{NoDefaults: playwright.Bool(true)})
	if err != nil {
		return fmt.Errorf("attaching Playwright to the browser: %w", err)
	}
	p.disconnect = func() { _ = connection.Close() }
	for _, browserContext := range connection.Contexts() {
		for _, page := range browserContext.Pages() {
			if playwrightdriver.TargetID(page) == target {
				p.Page = page
				return nil
			}
		}
	}
	return errors.New("the replayed page is not among those that Playwright sees")
}

// Advance moves page time on by d, rounded down to milliseconds, and returns when the page is quiet again.
// Advance(0) only waits for the requests that are under way.
func (p *Page) Advance(d time.Duration) error {
	if d < 0 {
		return fmt.Errorf("page time cannot go back by %v", -d)
	}
	asked := advance{d.Milliseconds(), make(chan struct{})}
	select {
	case p.advances <- asked:
	case <-p.done:
	}
	select {
	case <-asked.done:
		return nil
	case <-p.done:
		return unjudged{errors.Join(errors.New("the page is closed"), p.err)}
	}
}

// Elapsed returns the page time.
func (p *Page) Elapsed() time.Duration { return time.Duration(p.nowMs.Load()) * time.Millisecond }

// Stop closes the page, and returns the requests that the archive could not answer. It may be called repeatedly.
func (p *Page) Stop() (aborted []archive.Miss, err error) {
	p.finish()
	<-p.done
	p.disconnecting.Do(func() {
		if p.disconnect != nil {
			p.disconnect()
		}
		if !playwrightdriver.Alive(p.driver) {
			p.lostDriver = unjudged{playwrightdriver.ErrEnded}
		}
	})
	return p.aborted, cmp.Or(p.lostDriver, p.err)
}

// Close is Stop, in the shape of Playwright's method.
func (p *Page) Close(...playwright.PageCloseOptions) error {
	_, err := p.Stop()
	return err
}
