// Package pass joins a proxy, a page and the driver into one pass over a live URL or an archive.
package pass

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"runtime/debug"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/phases"
	"github.com/clonegate/clonegate/internal/sys/wording"
	"github.com/clonegate/clonegate/internal/traffic"
	"github.com/clonegate/clonegate/internal/traffic/upstream"
)

// Source is what a pass opens: a live URL, or else an archive.
type Source struct {
	URL     *url.URL
	Archive *archive.Archive
}

// Address returns the URL that is navigated to, without credentials.
func (s Source) Address() string {
	if s.Archive != nil {
		return s.Archive.URL
	}
	bare := *s.URL
	bare.User = nil
	return bare.String()
}

// Spec describes one pass.
type Spec struct {
	Source
	Setup *Setup
	// Journey is written by Plan, or else repeated. Nil means the first journey of the archive.
	Journey *drive.Journey
	Plan    Plan
	// These are as in an archive.Journey, and Number as in an archive.Entry.
	Name, Start, Variant string
	Conditions           []archive.Action
	Number               int
	// Reference makes an error status for the page itself an error of the pass.
	Reference bool
	// IsCopy marks the side that is held against the reference, which may have a sign-in of its own.
	IsCopy bool
	// Store, if set, records a live pass's bodies.
	Store *archive.Writer
	// StreamTimes gives a live pass the page times of an earlier pass's stream messages.
	StreamTimes StreamTimes
	// Responses, if set, is shared by the journeys of one side, and Code by all passes.
	Responses *traffic.Store
	Code      *Code
	// Backend, if set, answers some of a live side's requests.
	Backend *Backend
	// Patch changes the code that the side serves.
	Patch Patch
	// OnSchedule has a replay keep the recorded times of its responses.
	OnSchedule bool

	// Mode is the kind of browser. Stepped becomes FreeRunning on the real clock.
	Mode chromium.Mode
	// Plain runs on the real clock with no hooks on listeners, canvases or shadow roots.
	Plain bool
	// These are as in drive.Config and drive.Run.
	Unread, Coverage, RandomByCaller bool
	NoScreenshots                    bool
	Scripts                          []string
	Screenshots                      *evidence.Screenshots
	Prepare                          func(context.Context, *cdp.Session) error
	Events                           cdp.Handler
	After                            func(context.Context, *drive.Page, archive.Action, evidence.Checkpoint) error
	Until                            func(evidence.Checkpoint) bool
	// Then, if set, gets the page once the drive is over.
	Then func(context.Context, *drive.Page) error
}

// Backend is an archive that stands in for a part of a live side.
type Backend struct {
	*archive.Archive
	Answers func(method, url string) bool
}

// Address returns the URL at which the journey starts.
func (spec Spec) Address() string {
	own := spec.Source.Address()
	if base, err := url.Parse(own); err == nil && spec.Start != "" {
		if start, err := base.Parse(spec.Start); err == nil {
			return start.String()
		}
	}
	return own
}

// Taking returns the pass that repeats a journey.
func (spec Spec) Taking(journey archive.Journey) Spec {
	spec.Name, spec.Start, spec.Conditions, spec.Journey, spec.Plan = journey.Name, journey.Start, journey.Conditions, drive.RecordedJourney(journey.Steps), nil
	spec.Variant = journey.Variant
	return spec
}

// Planning returns the pass that starts as a journey does, and leaves its steps to plan.
func (spec Spec) Planning(journey archive.Journey, plan Plan) Spec {
	spec = spec.Taking(journey)
	spec.Journey, spec.Plan = drive.NewJourney(), plan
	return spec
}

// repeatSlack is how much more than the planning pass's budgets one that repeats it gets. Its journey is bounded already.
const repeatSlack = 4

// Run makes one pass. ctx must carry a browser pool.
func Run(ctx context.Context, spec Spec) (*Result, error) {
	if spec.Journey == nil {
		spec = spec.Taking(archive.Journey{Steps: spec.Archive.Transcript.Actions})
		// An imported archive has no journey.
		if !spec.Archive.Transcript.Driven {
			spec = spec.Planning(archive.Journey{}, NewTour(spec.Setup).First)
		}
	}
	if spec.Plan != nil {
		defer spec.Journey.End()
	}
	result, err := run(ctx, spec)
	if err != nil {
		err = explain(redact.URL(spec.Address()), err)
		if result != nil && result.Secrets.Replace(err.Error()) != err.Error() {
			err = errors.New(result.Secrets.Replace(err.Error()))
		}
		return nil, err
	}
	return result, nil
}

func run(ctx context.Context, spec Spec) (_ *Result, err error) {
	// Passes run on goroutines of their own, where a panic would end the process without the exit code for no verdict.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error, please report it: %v\n%s", cause, debug.Stack())
		}
	}()
	ctx, fail := context.WithCancelCause(phases.Track(ctx))
	defer fail(nil)
	if spec.Archive == nil && spec.Setup.inheritsUpload {
		return nil, fatal{wording.Errorf("a step of the archive uploads a file of this machine; if you trust that, give it again in %v", settings.Steps)}
	}
	if spec.variant().Name != spec.Variant {
		return nil, fatal{spec.Setup.RequireVariants(append(spec.Setup.VariantNames(), spec.Variant))}
	}
	endTurn, err := spec.takeTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer endTurn()
	if err := spec.reset(ctx); err != nil {
		return nil, err
	}
	config := spec.config()
	if config.RealClock && spec.Mode == chromium.Stepped {
		spec.Mode = chromium.FreeRunning
	}
	var giveBack func()
	config.Browser, giveBack, err = chromium.Borrow(ctx, spec.Mode)
	defer giveBack()
	if err != nil {
		return nil, err
	}
	config.Settings.UserAgent = cmp.Or(config.Settings.UserAgent, config.Browser.UserAgent)
	code := &servedCode{shared: cmp.Or(spec.Code, &Code{}), origin: originOf(config.URL), patch: spec.Patch}
	var closeProxy func()
	if config.Proxy, closeProxy, err = spec.startProxy(config, code, fail); err != nil {
		return nil, err
	}
	defer closeProxy()
	defer config.Proxy.Close()

	result := &Result{Name: spec.Name, Variant: spec.Variant, Replayed: spec.Archive != nil, Conditions: spec.Conditions, Address: spec.Address(), Browser: config.Browser.Product, Used: config.Settings, Secrets: config.Proxy.Secrets()}
	spec.learnGiven(result.Secrets)
	err = spec.drivePage(ctx, config, code, result)
	if err == nil && result.Stopped == nil {
		result.DeclaresMap = config.Proxy.FetchSourceMaps(ctx)
	}
	config.Proxy.Close()
	result.Traffic = config.Proxy.Traffic()
	if ctx.Err() == nil {
		spec.Setup.control.blame(ctx, config.Browser, spec.Setup.Network(), result.Traffic)
	}
	result.learnObserved()
	result.completeFacts()
	if err != nil {
		err = cmp.Or(config.Browser.Root.Err(), err)
	} else if spec.Reference && spec.Archive == nil {
		err = result.checkDocument(spec.Setup.Rules)
	}
	if err == nil {
		err = result.land(spec)
	}
	err = result.ownFailure(err)
	// A refused address or a full disk is the cause of whatever else went wrong.
	return result, cmp.Or(context.Cause(ctx), err)
}

func (spec Spec) config() drive.Config {
	setup := spec.Setup
	config := drive.Config{
		URL: spec.Address(), Settings: setup.Settings, RealClock: setup.RealClock || spec.Plain || spec.Mode == chromium.Windowed, Plain: spec.Plain,
		NoScreenshots: spec.NoScreenshots, Scripts: spec.Scripts, Prepare: spec.Prepare, Events: spec.Events,
		Budgets: setup.Budgets, Coverage: spec.Coverage, RandomByCaller: spec.RandomByCaller,
	}
	config.Storage, config.Settings.Locale = spec.startState(), cmp.Or(spec.variant().Locale, config.Settings.Locale)
	if spec.account().name != "" {
		config.URL = spec.Source.Address()
	}
	if spec.Archive != nil {
		// The page's requests were made from these, so no other would match.
		recorded := spec.Archive.Environment.Replay
		config.Settings.Epoch, config.Settings.Seed = recorded.Epoch, recorded.Seed
	}
	// A search bounds its own steps, and must not end sooner on a slow machine.
	if b := &config.Budgets; spec.Plan == nil || spec.Unread {
		b.WallMs, b.Bytes, b.Events = b.WallMs*repeatSlack, b.Bytes*repeatSlack, b.Events*repeatSlack
	}
	// On the real clock the drive's own waits would use the budget up.
	if config.RealClock || spec.OnSchedule {
		config.Budgets.WallMs *= repeatSlack
	}
	return config
}

func (spec Spec) startProxy(config drive.Config, code *servedCode, fail func(error)) (*traffic.Proxy, func(), error) {
	proxy := traffic.Config{Certificate: config.Browser.Certificate, Rules: spec.Setup.Rules, Exemptions: spec.Setup.exemptions, Shared: spec.Responses, Hosts: spec.Setup.Hosts}
	proxy.Edit, proxy.Stubs = spec.editor(code, fail), spec.Setup.stubs[spec.Variant]
	if spec.Setup.Disposable {
		proxy.Disposable = code.origin
	}
	if spec.Setup.FollowsLinks {
		proxy.Follows = code.origin
	}
	if backend := spec.Backend; backend != nil {
		proxy.Stored = &traffic.StoredConfig{Archive: backend.Archive, Answers: backend.Answers, AnyBody: true}
	}
	if spec.Archive != nil {
		proxy.Stored = &traffic.StoredConfig{Archive: spec.Archive, OnSchedule: spec.OnSchedule, Journey: spec.Number, AnyBody: spec.Setup.FollowsLinks}
		if spec.Backend != nil {
			proxy.Stored.Answers = spec.Backend.Answers
		}
		p, err := traffic.Start(proxy)
		return p, func() {}, err
	}
	client, closeClient, err := spec.Setup.connect()
	if err != nil {
		return nil, nil, err
	}
	scratch := &scratchStore{}
	live := traffic.LiveConfig{Upstream: client, Store: scratch.open, MaxBytes: config.Budgets.Bytes, StreamTimes: spec.StreamTimes, Fail: fail}
	if spec.Store != nil {
		live.Record, live.Store = true, func() (*archive.Writer, error) { return spec.Store, nil }
	}
	if spec.URL.User != nil {
		live.Login = spec.URL
	}
	proxy.Live = &live
	p, err := traffic.Start(proxy)
	return p, func() { closeClient(); scratch.remove() }, err
}

func (spec Spec) drivePage(ctx context.Context, config drive.Config, code *servedCode, result *Result) (err error) {
	defer phases.Enter(ctx, "planning")()
	page, err := drive.Open(ctx, config)
	if err != nil {
		return err
	}
	defer page.Close()
	// The first check notes the browser's helper processes, and the last finds whether they lasted.
	if err := page.CheckBrowser(ctx); err != nil {
		return err
	}
	defer func() { err = cmp.Or(page.CheckBrowser(ctx), err) }()
	defer func() {
		if errors.Is(err, drive.ErrHung) {
			err = page.ExplainHang(ctx)
		}
	}()
	run := &drive.Run{Page: page, Screenshots: spec.Screenshots, Unread: spec.Unread, Until: spec.Until}
	if spec.Archive == nil {
		run.Secret = secretReader(result.Secrets)
	}
	run.After = func(ctx context.Context, page *drive.Page, step archive.Action, checkpoint evidence.Checkpoint) error {
		code.read(func(address string, declarer archive.Entry) []byte {
			return config.Proxy.SourceMap(ctx, address, declarer)
		}, checkpoint.Runs)
		if spec.After == nil {
			return nil
		}
		return spec.After(ctx, page, step, checkpoint)
	}
	planner := &Planner{run: run, finder: page.Finder, journey: spec.Journey, proxy: config.Proxy, code: code, settings: spec.Setup.Settings, quiet: spec.Unread, realClock: config.RealClock}
	err = spec.takeJourney(ctx, planner)
	result.Reach, result.Files = planner.reach, code.files
	if spec.Coverage {
		result.Coverage = &code.coverage
	}
	if drive.Stops(err) {
		result.Stopped, err = err, nil
	}
	if err == nil && spec.Then != nil {
		if errors.Is(result.Stopped, drive.ErrCrashed) {
			return result.Stopped
		}
		page.HandOver()
		err = spec.Then(ctx, page)
	}
	if err != nil {
		return err
	}
	result.Observed, result.Checkpoints, result.Actions = page.Observer.Summary(ctx), run.Checkpoints, spec.Journey.Actions()
	result.Refusals = run.Refusals
	// Asking loads the browser's date formats, which is slow, and only an archive keeps the answer.
	if spec.Store != nil {
		result.settings = page.Observer.Settings(ctx)
	}
	return nil
}

func (spec Spec) takeJourney(ctx context.Context, p *Planner) error {
	err := spec.load(ctx, p)
	if status := p.status; spec.Reference && status >= http.StatusBadRequest && (err == nil || drive.Stops(err)) {
		err = wording.Errorf("%w, and an error page is no reference; check the URL, or log in with %v", &StatusError{status}, settings.StorageState)
	}
	if err != nil {
		return err
	}
	if spec.Plan == nil {
		return p.run.Repeat(ctx, spec.Journey)
	}
	p.noteExchanges()
	defer spec.Journey.End()
	defer func() { p.reach.Unexplored = p.finder.Failure }()
	return spec.Plan(ctx, p)
}

// isFatal is true of an error that no other journey would escape.
func isFatal(err error) bool {
	_, private := errors.AsType[*upstream.PrivateAddressError](err)
	return private || errors.As(err, new(fatal))
}

// explain names the page in an error, and the fix where there is one.
func explain(address string, err error) error {
	var private *upstream.PrivateAddressError
	var certificate *tls.CertificateVerificationError
	var load *drive.LoadError
	var noPage *drive.NoPageError
	var proxy *upstream.ProxyError
	switch {
	case errors.As(err, &private):
		return wording.Errorf("%w; use %v if you trust this page with your network", private, settings.AllowPrivateNetwork)
	case errors.As(err, &proxy):
		return fmt.Errorf("%s did not load: %w", address, proxy)
	case errors.As(err, &certificate):
		return wording.Errorf("%s has a bad certificate (%w); if you trust its authority, pass it with %v", address, certificate.Err, settings.CAFile)
	case errors.Is(err, upstream.ErrBlocked):
		return wording.Errorf("%s, or a page that it redirects to, is ruled out by %v or %v; allow its host", address, settings.OnlyHosts, settings.BlockHosts)
	case errors.Is(err, drive.ErrCrashed):
		return fmt.Errorf("%s: %w; %s", address, drive.ErrCrashed, crashAdvice)
	case errors.As(err, &noPage):
		return fmt.Errorf("%s did not load (%w); check that the URL is a page", address, noPage)
	case errors.As(err, &load):
		return fmt.Errorf("%s did not load (%s); check that the server is up and that the URL is a page", address, redact.Text(load.Cause.Error()))
	}
	return fmt.Errorf("%s: %w", address, err)
}

// BrowserNotes says so if a was captured by another version of the browser than this pass's.
func (r *Result) BrowserNotes(a *archive.Archive) []string {
	if recorded := a.Environment.Browser; a.Transcript.Driven && path.Base(recorded) != path.Base(r.Browser) {
		return []string{fmt.Sprintf("%s was captured with %s and replayed with %s, which may ask for other things", a.Dir, recorded, r.Browser)}
	}
	return nil
}
