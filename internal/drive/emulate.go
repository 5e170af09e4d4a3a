package drive

import (
	"context"
	"strings"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/explore"
)

// emulator puts a page under one condition at a time: each takes the place of the one before.
type emulator struct {
	*tab
	targets *targets
	network *network

	touch bool
}

func (e *emulator) set(ctx context.Context, step archive.Action) error {
	switch step.Do {
	case explore.Succeeding:
		return nil
	case explore.Slow:
		e.network.slowDown(step.Text)
		return nil
	case explore.Failing:
		e.config.Proxy.Fail(e.origin, step.Text)
		return nil
	}
	if e.config.Browser.Mode == chromium.Windowed {
		return nil
	}
	viewport := viewportOf(e.config.Settings)
	// Screenshots keep their size.
	viewport.DontSetVisibleSize = new(true)
	switch {
	case step.X > 0:
		viewport.Width, viewport.Height = int64(step.X), int64(step.Y)
	case step.Do == explore.Resize && step.Text != explore.Restored:
		viewport.Width = viewport.Width * 3 / 5
	case step.Text == explore.Dense:
		viewport.DeviceScaleFactor *= 2
	}
	calls := []*cdp.Call{setMedia(e.session, e.config.Settings, step.Text), e.session.SetViewport(viewport)}
	if touch := step.Text == explore.Touch; touch != e.touch {
		e.touch, calls = touch, append(calls, e.session.SetTouch(touch))
	}
	if step.Text == explore.Elsewhere {
		// West of Greenwich, a date that is read as UTC is the day before.
		calls = append(calls, e.session.SetTimeZone(map[bool]string{false: "America/Los_Angeles", true: "Asia/Tokyo"}[strings.HasPrefix(e.config.Settings.TimeZone, "America/")]))
	}
	err := e.wait(ctx, calls...)
	top := e.targets.top()
	if e.network.isUnused() {
		return err
	}
	// The page hears of it by another road than the answer takes.
	for size, deadline := [2]int64{}, time.Now().Add(showLimit); err == nil && top != nil && size != [2]int64{viewport.Width, viewport.Height} && time.Now().Before(deadline); {
		err = e.call(ctx, top, &size, "size")
	}
	return err
}

// setMedia gives the page's own preferences, and one more that is written as in a media query.
func setMedia(s *cdp.Session, settings archive.Settings, other string) *cdp.Call {
	features := []*cdp.MediaFeature{{Name: "prefers-color-scheme", Value: settings.ColorScheme}, {Name: "prefers-reduced-motion", Value: settings.ReducedMotion}}
	if name, value, found := strings.Cut(other, ": "); found {
		features = append(features, &cdp.MediaFeature{Name: name, Value: value})
	}
	if other == explore.Print {
		return s.SetMedia(other, features...)
	}
	return s.SetMedia("", features...)
}
