// Package drive runs a page under a virtual clock, acts on it and reads it.
// Capture, replay, extract and the gate all use this one driver.
package drive

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/settings/storagestate"
	"github.com/clonegate/clonegate/internal/sys/phases"
	"github.com/clonegate/clonegate/internal/traffic"
)

// Config describes one pass over a page.
type Config struct {
	Browser  *chromium.Browser
	Proxy    *traffic.Proxy
	URL      string
	Settings archive.Settings
	// RealClock lets time pass by itself. Plain, which needs it, also leaves listeners and canvases unhooked.
	RealClock, Plain bool
	// NoScreenshots leaves the pictures out of the checkpoints.
	NoScreenshots bool
	// Scripts run in every document before the page's own code, after the driver's.
	Scripts []string
	// Prepare, if set, is given the page's protocol session just before the navigation.
	Prepare func(context.Context, *cdp.Session) error
	// Events, if set, also hears the events of that session, under the rules of a cdp.Handler.
	Events     cdp.Handler
	Storage    *storagestate.State
	Exemptions explore.Exemptions
	Budgets    archive.Budgets
}

// Page is one browser context with one page in it. Its methods are for one goroutine.
type Page struct {
	config  Config
	origin  string
	context *chromium.Incognito
	session *cdp.Session
	// TargetID names the page to other clients of the browser. It is also the top frame's id.
	TargetID string
	started  time.Time

	// These belong to the driving goroutine.
	birthScript   string
	status        int
	birthTime     int64
	spent         archive.Budgets
	wantsFrame    bool
	unbalanced    int
	losesMessages bool
	sawClosedRoot bool
	slowedWebGL   bool
	// unpainted is the last screenshot, for as long as nothing has been painted since.
	unpainted []byte
	pointer   point
	shield    shield

	// mu guards what the browser's events change.
	mu      sync.Mutex
	changed chan struct{}
	now     int64
	crashed bool
	realms  []*realm
	frames  []*frame
	workers workers
	running bool
	undated []func(now int64)
	popups  []string
	network network
	log     eventLog
	guard   guard
	dragged json.RawMessage
}

// Open makes a page, with the driver's scripts in place, that has not navigated yet.
func Open(ctx context.Context, config Config) (_ *Page, err error) {
	defer phases.Enter(ctx, "context")()
	target, err := url.Parse(config.URL)
	if err != nil {
		return nil, err
	}
	p := &Page{config: config, origin: target.Scheme + "://" + target.Host, changed: make(chan struct{}), network: newNetwork(), workers: newWorkers()}
	if p.context, err = config.Browser.NewContext(ctx, config.Proxy.URL(), p.attached); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			p.Close()
		}
	}()
	params := cdp.Params{"url": "about:blank", "browserContextId": p.context.ID, "newWindow": true, "width": config.Settings.Width, "height": config.Settings.Height}
	if config.Browser.StepsFrames {
		params["enableBeginFrameControl"] = true
	}
	if err := p.wait(ctx, config.Browser.Root.Post("Target.createTarget", params), nil); err != nil {
		return nil, err
	}
	if !p.await(ctx, hangLimit, func() bool { return p.session != nil }) {
		return nil, errors.Join(context.Cause(ctx), errors.New("the browser did not open a page"))
	}
	config.Proxy.HoldBack(p.holdsBack)
	return p, p.setUp(ctx)
}

func (p *Page) virtual() bool { return !p.config.RealClock }

func (p *Page) setUp(ctx context.Context) error {
	settings, s := p.config.Settings, p.session
	replies := append(p.watch(s),
		s.Post("Page.enable", nil),
		// showStyle needs these. Turned on later, they would fetch the document and its style sheets again.
		s.Post("DOM.enable", nil),
		s.Post("CSS.enable", nil),
		s.Post("Page.setInterceptFileChooserDialog", cdp.Params{"enabled": true}),
		s.Post("Input.setInterceptDrags", cdp.Params{"enabled": p.config.Browser.Mode != chromium.Visible}),
		s.Post("Emulation.setFocusEmulationEnabled", cdp.Params{"enabled": true}),
		s.Post("Emulation.setUserAgentOverride", cdp.Params{"userAgent": settings.UserAgent, "acceptLanguage": settings.Locale}),
		s.Post("Emulation.setEmulatedMedia", cdp.Params{"features": []cdp.Params{
			{"name": "prefers-color-scheme", "value": settings.ColorScheme}, {"name": "prefers-reduced-motion", "value": settings.ReducedMotion},
		}}),
	)
	if p.config.Browser.Mode != chromium.Visible {
		replies = append(replies, s.Post("Emulation.setDeviceMetricsOverride", cdp.Params{
			"width": settings.Width, "height": settings.Height, "screenWidth": settings.Width, "screenHeight": settings.Height,
			"deviceScaleFactor": settings.Scale, "mobile": false,
		}))
	}
	if p.virtual() {
		replies = append(replies, s.Post("Animation.setPlaybackRate", cdp.Params{"playbackRate": 0}))
	}
	for _, source := range append(withLocalStorage(p.script(0), p.config.Storage), p.config.Scripts...) {
		replies = append(replies, s.Post("Page.addScriptToEvaluateOnNewDocument", cdp.Params{"source": source}))
	}
	if cookies := storedCookies(p.config.Storage); len(cookies) > 0 {
		replies = append(replies, p.config.Browser.Root.Post("Storage.setCookies", cdp.Params{"cookies": cookies, "browserContextId": p.context.ID}))
	}
	zone := s.Post("Emulation.setTimezoneOverride", cdp.Params{"timezoneId": settings.TimeZone})
	locale := s.Post("Emulation.setLocaleOverride", cdp.Params{"locale": settings.Locale})
	for _, reply := range append(replies, s.Post("Runtime.runIfWaitingForDebugger", nil)) {
		if err := p.wait(ctx, reply, nil); err != nil {
			return fmt.Errorf("preparing the page: %w", err)
		}
	}
	if p.wait(ctx, zone, nil) != nil {
		return fmt.Errorf("the browser does not know the time zone %q; give one like Europe/Paris or UTC", settings.TimeZone)
	}
	if p.wait(ctx, locale, nil) != nil {
		return fmt.Errorf("the browser does not know the locale %q; give one like en-US or th-TH", settings.Locale)
	}
	if p.config.Prepare != nil {
		return p.config.Prepare(ctx, s)
	}
	return nil
}

// watch turns on the events that the driver needs from a page or a worker.
func (p *Page) watch(s *cdp.Session) []*cdp.Reply {
	// A dedicated worker has no Fetch domain: its page's covers it.
	s.Post("Fetch.enable", cdp.Params{"handleAuthRequests": true, "patterns": []cdp.Params{{"urlPattern": "*"}}})
	return []*cdp.Reply{
		s.Post("Runtime.enable", nil),
		s.Post("Runtime.addBinding", cdp.Params{"name": "__clonegateTell"}),
		s.Post("Network.enable", cdp.Params{"maxTotalBufferSize": 1, "maxResourceBufferSize": 1, "maxPostDataSize": 1}),
		// A cache would answer by the real date, and keep requests from the proxy.
		s.Post("Network.setCacheDisabled", cdp.Params{"cacheDisabled": true}),
		s.Post("Target.setAutoAttach", cdp.Params{
			"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true,
			"filter": []cdp.Params{{"type": "worker"}, {"type": "worklet"}, {"type": "iframe"}},
		}),
	}
}

// Navigate loads the page, and returns when it is quiet at page time 0.
func (p *Page) Navigate(ctx context.Context) error {
	defer phases.Enter(ctx, "load")()
	p.started = time.Now()
	p.config.Proxy.Begin(p.virtual())
	p.mu.Lock()
	p.realms, p.log.targets = nil, nil
	p.mu.Unlock()
	// The answer comes only once the document has been released, which settling does.
	navigation := p.session.Post("Page.navigate", cdp.Params{"url": p.config.URL})
	if !p.await(ctx, hangLimit, func() bool { return p.network.count > 0 || isDone(navigation) }) && ctx.Err() == nil {
		return ErrHung
	}
	p.wantsFrame = true
	if err := p.settle(ctx); err != nil {
		return err
	}
	p.mu.Lock()
	document := p.network.document
	p.mu.Unlock()
	if document != nil && isClosed(document.Begun) {
		status, cause := document.Result()
		switch p.status = status; {
		case document.Outcome() == archive.Unanswered:
			return &LoadError{fmt.Errorf("no answer in %v", pagePatience)}
		case cause != nil:
			return &LoadError{cause}
		}
	}
	var result struct{ ErrorText string }
	if err := p.wait(ctx, navigation, &result); err != nil {
		return err
	}
	if result.ErrorText == "net::ERR_ABORTED" && p.status/100 == 2 {
		return &LoadError{&NoPageError{p.status}}
	}
	// For an error status with no body the browser shows a page of its own, but the server did answer.
	if result.ErrorText != "" && p.status < 400 {
		return &LoadError{errors.New(result.ErrorText)}
	}
	if top := p.top(); top != nil && top.begun && p.virtual() {
		return nil
	}
	return p.awaitDocument(ctx)
}

// awaitDocument settles once more, when the document is in place. On a busy machine the network falls quiet long before that.
func (p *Page) awaitDocument(ctx context.Context) error {
	p.await(ctx, hangLimit, func() bool {
		top := p.frameByID(p.TargetID)
		return top != nil && (top.loaded || top.failed)
	})
	p.await(ctx, showLimit, func() bool { return len(p.realms) > 0 })
	p.wantsFrame = true
	return p.settle(ctx)
}

// Status returns the HTTP status of the document that the navigation ended on.
func (p *Page) Status() int { return p.status }

// LoadError means that the navigation gave no document.
type LoadError struct{ Cause error }

func (e *LoadError) Error() string { return "the page did not load: " + e.Cause.Error() }

func (e *LoadError) Unwrap() error { return e.Cause }

// NoPageError is the cause of a LoadError when the server gave a good answer that is not a page.
type NoPageError struct{ Status int }

func (e *NoPageError) Error() string {
	return fmt.Sprintf("the server answered %d with a download or with nothing to show", e.Status)
}

// Now returns the page time in milliseconds.
func (p *Page) Now() int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.now
}

// Session returns the page's protocol session.
func (p *Page) Session() *cdp.Session { return p.session }

// AwaitClose returns when a person has closed the page's window, or ctx ends.
func (p *Page) AwaitClose(ctx context.Context) {
	for ctx.Err() == nil && p.session.Call(ctx, "Target.getTargetInfo", nil, nil) == nil {
		time.Sleep(100 * time.Millisecond)
	}
}

// HandOver lets the page run on without bounds, and take anyone's input, once the drive is over.
func (p *Page) HandOver() {
	p.config.Budgets, p.shield.Pointer, p.shield.Focus = archive.Budgets{}, false, false
	for _, r := range p.readable() {
		r.post("setStep", p.guard.step, p.shield)
	}
}

// CheckBrowser returns an error if what the page has shown so far may be the browser's fault.
func (p *Page) CheckBrowser(ctx context.Context) error { return p.context.Check(ctx) }

// Close ends the page and its workers.
func (p *Page) Close() { p.context.Close() }

// signal wakes whoever waits for an event. p.mu is held.
func (p *Page) signal() {
	close(p.changed)
	p.changed = make(chan struct{})
}

// await waits until done, which runs under p.mu, is true. It is false if limit passes, or the run ends, first.
func (p *Page) await(ctx context.Context, limit time.Duration, done func() bool, alsoOn ...<-chan struct{}) bool {
	var other <-chan struct{}
	if len(alsoOn) > 0 {
		other = alsoOn[0]
	}
	deadline := time.Now().Add(limit)
	for {
		p.mu.Lock()
		finished, changed, crashed := done(), p.changed, p.crashed
		p.mu.Unlock()
		left := time.Until(deadline)
		if finished || crashed || left <= 0 {
			return finished
		}
		// Some conditions are not the browser's events, so they are also looked at now and then.
		timer := time.NewTimer(min(left, 10*time.Millisecond))
		select {
		case <-changed:
		case <-other:
			other = nil
		case <-timer.C:
		case <-ctx.Done():
			return false
		case <-p.config.Browser.Root.Closed():
			return false
		}
		timer.Stop()
	}
}

func isDone(reply *cdp.Reply) bool { return isClosed(reply.Done()) }

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
