package baseline

import (
	"context"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/judge"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/pass/outline"
	"github.com/clonegate/clonegate/internal/settings"
)

type (
	// Place says which part of which page to show. The zero Place is all of the first page, once it has loaded.
	Place = outline.Place
	// Page is a screenshot, and an outline with text, roles, boxes and main styles.
	Page = outline.Page
)

// View shows the app that the baseline or the archive in dir holds, from its stored responses. It takes Audit's options.
func View(ctx context.Context, dir string, at Place, opts ...gate.Option) (*Page, error) {
	ctx, closeBrowser := chromium.Share(ctx)
	defer closeBrowser()
	if !isBaseline(dir) {
		return outline.OfArchive(ctx, dir, at)
	}
	o, err := judge.Gather(settings.Audit, settings.TermsOf(ctx), opts...)
	if err != nil {
		return nil, err
	}
	a, err := offline(dir, o)
	if err != nil {
		return nil, err
	}
	var journeys []archive.Journey
	for _, j := range a.journeys {
		journeys = append(journeys, j.Journey)
	}
	return outline.Of(ctx, journeys, at, func(i int, j archive.Journey) pass.Spec {
		return a.stored(j, a.replay(a.origin, a.journeys[i].responses, a.bodies))
	})
}
