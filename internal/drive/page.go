// Package drive runs a page under a virtual clock, acts on it and reads it. It plans nothing: its caller gives it each step.
// Capture, replay, extract and the gate all use this one driver.
package drive

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/settings/storagestate"
	"github.com/clonegate/clonegate/internal/sys/phases"
	"github.com/clonegate/clonegate/internal/traffic"
)

// Config describes the browser context of one journey.
type Config struct {
	Browser  *chromium.Browser
	Proxy    *traffic.Proxy
	URL      string
	Settings archive.Settings
	// RealClock lets time pass by itself. Plain, which needs it, also leaves listeners and canvases unhooked.
	RealClock, Plain bool
	// Coverage counts what runs of the page's scripts, which keeps them from being optimised.
	Coverage bool
	// RandomByCaller gives each place that draws random numbers a sequence of its own, so that a draw elsewhere does not shift it.
	RandomByCaller bool
	// NoScreenshots leaves the pictures out of the checkpoints.
	NoScreenshots bool
	// Scripts run in every document before the page's own code, after the driver's.
	Scripts []string
	// Prepare, if set, is given the page's protocol session just before the navigation.
	Prepare func(context.Context, *cdp.Session) error
	// Events, if set, also hears the events of that session, under the rules of a cdp.Handler.
	Events  cdp.Handler
	Storage *storagestate.State
	Budgets archive.Budgets
}

// Page is one browser context with one page in it. Its methods, and those of its parts, are for one goroutine.
type Page struct {
	// Observer reads the page, and Finder lists what can be done to it.
	Observer *Observer
	Finder   *Finder

	*tab
	context *chromium.Incognito
	// These hear the browser's events.
	targets *targets
	network *network
	log     *eventLog
	// These belong to the driving goroutine.
	budget    *budget
	clock     *clock
	navigator *navigator
	actor     *actor
}

func newPage(config Config, origin string) *Page {
	t := &tab{config: config, origin: origin, changed: make(chan struct{})}
	log := &eventLog{tab: t, facts: newFactStore(config)}
	targets := newTargets(t, log)
	network := newNetwork(t, targets, log)
	budget := &budget{tab: t, log: log, limits: config.Budgets}
	poller := &poller{tab: t, targets: targets}
	screen := &screen{tab: t, targets: targets, poller: poller, budget: budget}
	shield := &shield{tab: t, targets: targets, poller: poller}
	releaser := &releaser{tab: t, targets: targets, network: network, poller: poller, budget: budget, slow: map[string]int{}}
	clock := &clock{tab: t, targets: targets, network: network, poller: poller, screen: screen, shield: shield, releaser: releaser, budget: budget}
	navigator := &navigator{tab: t, targets: targets, network: network, poller: poller, releaser: releaser, clock: clock, budget: budget}
	input := &input{tab: t, targets: targets, poller: poller, screen: screen, shield: shield, clock: clock, budget: budget}
	return &Page{
		Observer: &Observer{tab: t, targets: targets, network: network, log: log, poller: poller, screen: screen, clock: clock, budget: budget},
		Finder:   &Finder{tab: t, targets: targets},
		tab:      t, targets: targets, network: network, log: log, budget: budget, clock: clock, navigator: navigator,
		actor: &actor{tab: t, targets: targets, poller: poller, screen: screen, shield: shield, clock: clock, input: input, navigator: navigator,
			budget: budget, emulator: &emulator{tab: t, targets: targets, network: network}},
	}
}

// Open makes a page, with the driver's scripts in place, that has not navigated yet.
func Open(ctx context.Context, config Config) (_ *Page, err error) {
	defer phases.Enter(ctx, "context")()
	address, err := url.Parse(config.URL)
	if err != nil {
		return nil, err
	}
	p := newPage(config, address.Scheme+"://"+address.Host)
	p.context, err = config.Browser.NewContext(ctx, config.Proxy.URL(), func(attached cdp.Attached) { p.hear(config.Browser.Root, topTarget, attached) })
	if err != nil {
		return nil, err
	}
	p.network.incognito = p.context
	defer func() {
		if err != nil {
			p.Close()
		}
	}()
	if err := p.wait(ctx, p.context.OpenPage(config.Settings.Width, config.Settings.Height)); err != nil {
		return nil, err
	}
	if !p.await(ctx, hangLimit, func() bool { return p.session != nil }) {
		return nil, errors.Join(context.Cause(ctx), errors.New("the browser did not open a page"))
	}
	return p, p.setUp(ctx)
}

func (p *Page) setUp(ctx context.Context) error {
	settings, s := p.config.Settings, p.session
	calls := append(slices.Concat(watch(s), s.WatchPage(), s.WatchStyles()),
		s.KeepFocus(),
		s.SetUserAgent(settings.UserAgent, settings.Locale),
		setMedia(s, settings, ""),
	)
	if p.config.Coverage {
		calls = append(calls, s.StartScriptCoverage())
	}
	if p.config.Browser.Mode != chromium.Windowed {
		calls = append(calls, s.InterceptDrags(), s.SetViewport(viewportOf(settings)))
	}
	if p.virtual() {
		calls = append(calls, s.SetAnimationRate(0))
	}
	scripts := []string{p.script(0)}
	if state := p.config.Storage; state != nil {
		scripts = append(scripts, callText("restoreStorage", state.Origins))
		calls = append(calls, p.context.SetCookies(state))
	}
	for _, source := range append(scripts, p.config.Scripts...) {
		calls = append(calls, s.AddScript(source).Call)
	}
	zone, locale := s.SetTimeZone(settings.TimeZone), s.SetLocale(settings.Locale)
	if err := p.wait(ctx, append(calls, s.Start())...); err != nil {
		return fmt.Errorf("preparing the page: %w", err)
	}
	if p.wait(ctx, zone) != nil {
		return fmt.Errorf("the browser does not know the time zone %q; give one like Europe/Paris or UTC", settings.TimeZone)
	}
	if p.wait(ctx, locale) != nil {
		return fmt.Errorf("the browser does not know the locale %q; give one like en-US or th-TH", settings.Locale)
	}
	if p.config.Prepare != nil {
		return p.config.Prepare(ctx, s)
	}
	return nil
}

func viewportOf(s archive.Settings) cdp.Viewport {
	return cdp.Viewport{Width: int64(s.Width), Height: int64(s.Height), ScreenWidth: int64(s.Width), ScreenHeight: int64(s.Height), DeviceScaleFactor: s.Scale}
}

// watch turns on the events that the driver needs from a page or a worker. A cache would answer by the real date, and keep requests from the proxy.
func watch(s *cdp.Session) []*cdp.Call {
	s.PauseRequests()
	return append(slices.Concat(s.WatchScripts("__clonegateTell"), s.WatchNetwork()), s.WatchChildren("worker", "worklet", "iframe"))
}

// hear gives each part an event from a session, whose row in the targets is owner.
func (p *Page) hear(s *cdp.Session, owner int, event any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.signal()
	switch event := event.(type) {
	case cdp.Attached:
		p.adopt(event, owner)
	case cdp.DragIntercepted:
		p.actor.input.dragged = event.Data
	}
	p.targets.hear(s, event)
	p.network.hear(s, event)
	p.log.hear(event)
}

// adopt takes a new page or worker of this context.
func (p *Page) adopt(target cdp.Attached, parent int) {
	s := target.Session
	switch {
	case target.Type == "page" && p.session == nil:
		p.session, p.topID = s, cdp.FrameID(target.ID)
		s.Handle(func(event any) {
			p.hear(s, topTarget, event)
			if p.config.Events != nil {
				p.config.Events(event)
			}
		})
	case target.Type == "page":
		p.targets.stallPopup(target, p.context)
	case strings.HasSuffix(target.Type, "worker"):
		row := p.targets.addSession(target, parent)
		s.Handle(func(event any) { p.hear(s, row, event) })
		p.targets.startWorker(target)
	default:
		p.targets.addSession(target, parent)
		s.Start()
	}
}

// Load opens the page's address, and returns when it is quiet at page time 0.
func (p *Page) Load(ctx context.Context) error { return p.navigator.load(ctx) }

// Step carries out an action and lets its page time pass. Observer.Read or Observer.Skip must follow it.
func (p *Page) Step(ctx context.Context, action archive.Action) (Outcome, error) {
	defer phases.Enter(ctx, "input")()
	if action.Dialog == explore.Accept && !action.Scripted {
		action.Sealed = cmp.Or(action.Sealed, explore.RuleDialog)
	}
	p.budget.beginStep(action)
	p.network.beginStep(action)
	p.log.beginStep(action)
	return p.actor.perform(ctx, action)
}

// Advance moves page time on by ms.
func (p *Page) Advance(ctx context.Context, ms int64) error { return p.clock.advanceAndShow(ctx, ms) }

// Status returns the HTTP status of the document that the load ended on.
func (p *Page) Status() int { return p.navigator.status }

// Now returns the page time in milliseconds. Any goroutine may ask.
func (p *Page) Now() int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.now
}

// SpendHeight notes a scroll to an offset, and returns a *BudgetError if that is too far.
func (p *Page) SpendHeight(offset int64) error { return p.budget.spendHeight(offset) }

// Session returns the page's protocol session.
func (p *Page) Session() *cdp.Session { return p.session }

// TargetID names the page to other clients of the browser.
func (p *Page) TargetID() string { return string(p.topID) }

// Eval evaluates an expression in the top document and returns its value as JSON. While
// a promise is pending, page time moves on, for up to ten seconds of it.
func (p *Page) Eval(ctx context.Context, expression string) (json.RawMessage, error) {
	top := p.targets.top()
	if top == nil {
		return nil, errors.New("there is no document to evaluate in")
	}
	reply := top.Evaluate(expression)
	for waited := 0; !isDone(reply.Call); waited++ {
		if waited == 100 {
			return nil, errors.New("its promise was still pending after 10 s of page time")
		}
		err := p.clock.settle(ctx)
		if err == nil && !isDone(reply.Call) {
			err = p.Advance(ctx, 100)
		}
		if err != nil {
			return nil, err
		}
	}
	value := json.RawMessage("null")
	err := p.value(ctx, reply, &value)
	if probe, threw := errors.AsType[*ProbeError](err); threw {
		line, _, _ := strings.Cut(probe.Detail, "\n")
		return nil, errors.New("it threw " + line)
	}
	return value, err
}

// EvalInDocuments evaluates an expression in each document, the top one first, and gives use
// each value with the path of the document's frame. Page time stands still.
func (p *Page) EvalInDocuments(ctx context.Context, expression string, use func(frame string, value json.RawMessage)) error {
	return each(ctx, p.targets, p.targets.documents(), func(r *realm) cdp.Evaluation { return r.Evaluate(expression) },
		func(r *realm, value json.RawMessage) { use(p.targets.pathOf(r.frame), value) })
}

// AwaitClose returns when a person has closed the page's window, or ctx ends.
func (p *Page) AwaitClose(ctx context.Context) {
	for ctx.Err() == nil && p.session.Ping().Err(ctx) == nil {
		time.Sleep(100 * time.Millisecond)
	}
}

// HandOver lets the page run on without bounds, and take anyone's input, once the drive is over.
func (p *Page) HandOver() {
	p.budget.limits = archive.Budgets{}
	p.actor.poller.announce(stepState{Step: p.actor.poller.step.Step})
}

// CheckBrowser returns an error if what the page has shown so far may be the browser's fault.
func (p *Page) CheckBrowser(ctx context.Context) error { return p.context.Check(ctx) }

// Close ends the page and its workers.
func (p *Page) Close() { p.context.Close() }
