package gatetest

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/step"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/settings"
)

// WriteJourney opens the app at url, and returns what write does to it with Playwright as steps for baseline.Journey.
// It takes baseline.Record's options, and needs Node as OpenArchive does.
//
// The app's writes reach its server, as they do under plain Playwright. Page time moves by a moment after each action, and by Advance.
// Dialogs are dismissed; step.Accepting changes that for a step that it returns.
func WriteJourney(ctx context.Context, url string, write func(*JourneyPage), opts ...gate.Option) ([]step.Step, error) {
	given, err := settings.Gather(settings.Record, opts...)
	address, badURL := settings.ParseURL(url)
	if err := cmp.Or(err, badURL); err != nil {
		return nil, settings.TermsOf(ctx).Error(err)
	}
	spec, transcriber := pass.Spec{Source: pass.Source{URL: address}, NoScreenshots: true, Reference: true}, &pass.Transcriber{}
	if spec.Setup, err = pass.NewSetup(given.Driving, nil); err != nil {
		return nil, settings.TermsOf(ctx).Error(err)
	}
	spec.Journey = drive.RecordedJourney([]archive.Action{explore.WholeLoad})
	transcriber.Listen(&spec)
	page, err := openPage(ctx, spec, transcriber)
	if err != nil {
		return nil, settings.TermsOf(ctx).Error(err)
	}
	defer page.Close()
	write(&JourneyPage{page, address.Scheme + "://" + address.Host})
	if _, err := page.Stop(); err != nil {
		return nil, err
	}
	steps, err := transcriber.Steps()
	if err == nil && len(steps) == 0 {
		err = errors.New("the journey did nothing to the page")
	}
	return steps, err
}

// JourneyPage is a live Page whose actions are written down.
type JourneyPage struct {
	*Page
	origin string
}

// Advance lets page time pass, as a step.
func (p *JourneyPage) Advance(d time.Duration) error {
	p.transcriber.Add(step.Wait(d))
	return p.Page.Advance(d)
}

// Goto also takes a path on the app's own origin.
func (p *JourneyPage) Goto(url string, options ...playwright.PageGotoOptions) (playwright.Response, error) {
	if strings.HasPrefix(url, "/") {
		url = p.origin + url
	}
	written := url
	if path, isOwn := strings.CutPrefix(url, p.origin+"/"); isOwn {
		written = "/" + path
	}
	defer p.transcriber.Add(step.Goto(written))
	return p.Page.Goto(url, options...)
}

// Reload is Playwright's, as a step.
func (p *JourneyPage) Reload(options ...playwright.PageReloadOptions) (playwright.Response, error) {
	defer p.transcriber.Add(step.Reload())
	return p.Page.Reload(options...)
}

// GoBack is Playwright's, as a step.
func (p *JourneyPage) GoBack(options ...playwright.PageGoBackOptions) (playwright.Response, error) {
	defer p.transcriber.Add(step.Back())
	return p.Page.GoBack(options...)
}

// GoForward is Playwright's, as a step.
func (p *JourneyPage) GoForward(options ...playwright.PageGoForwardOptions) (playwright.Response, error) {
	defer p.transcriber.Add(step.Forward())
	return p.Page.GoForward(options...)
}
