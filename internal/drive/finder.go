package drive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/explore"
)

const maxFramesDriven = 8

// Finder gives a planner what can be operated or scrolled. It only looks.
// Things are named by the path of their frame, and an id that is 0 for the document itself.
type Finder struct {
	// Failure says why a search failed in the page, if one did.
	Failure string

	*tab
	targets *targets
}

// Controls returns the controls that can be reached now.
func (f *Finder) Controls(ctx context.Context) ([]explore.Candidate, error) {
	return findAll(ctx, f, "discover", func(c *explore.Candidate, frame string) { c.Frame = frame })
}

// Glance takes a cheap look at the page and its frames.
func (f *Finder) Glance(ctx context.Context) (all explore.Glance, err error) {
	documents, err := f.shownDocuments(ctx)
	all.Parts = map[string]string{}
	for _, r := range documents {
		var one explore.Glance
		if err := f.ask(ctx, r, &one, "glance"); err != nil {
			return all, err
		}
		all.Add(one, f.targets.pathOf(r.frame))
	}
	return all, err
}

// Scrollers returns each document, and the boxes in it that scroll.
func (f *Finder) Scrollers(ctx context.Context) ([]explore.Scroller, error) {
	return findAll(ctx, f, "scrollers", func(s *explore.Scroller, frame string) { s.Frame = frame })
}

// Scroller measures one of Scrollers again. One that has gone has no range.
func (f *Finder) Scroller(ctx context.Context, frame string, id int) (explore.Scroller, error) {
	now := explore.Scroller{Frame: frame}
	err := f.ask(ctx, f.targets.documentAt(frame), &now, "scroller", id)
	return now, err
}

// Links returns the links that no earlier call has, and the page's title.
func (f *Finder) Links(ctx context.Context) (links []explore.Facts, title string, err error) {
	for _, r := range f.targets.readable() {
		var found struct {
			Title string
			Links []explore.Facts
		}
		if err := f.ask(ctx, r, &found, "newLinks"); err != nil {
			return nil, "", err
		}
		links, title = append(links, found.Links...), cmp.Or(title, found.Title)
	}
	return links, title, nil
}

// Dwell returns how long the timers have yet to run that a scroll at the page time since has set. Pages load things that way once they have been in view for a while.
func (f *Finder) Dwell(ctx context.Context, since int64) (ms int64, err error) {
	for _, r := range f.targets.documents() {
		var left float64
		if err := f.ask(ctx, r, &left, "dwellSince", since); err != nil {
			return 0, err
		}
		ms = max(ms, int64(math.Ceil(left)))
	}
	return ms, nil
}

// Describe turns what has just been found into a control that any pass can find. It is nil if the frame has gone.
func (f *Finder) Describe(ctx context.Context, frame string, id int) (*archive.Control, error) {
	r := f.targets.documentAt(frame)
	if r == nil {
		return nil, nil
	}
	control := PageControl(frame)
	if id != 0 {
		if err := f.ask(ctx, r, control, "describeDiscovered", id); err != nil {
			return nil, err
		}
	}
	if frame != "" {
		control.Label = fmt.Sprintf("%s in frame %s", control.Label, frame)
	}
	return control, nil
}

func findAll[T any](ctx context.Context, f *Finder, method string, place func(*T, string)) (all []T, err error) {
	documents, err := f.shownDocuments(ctx)
	for _, r := range documents {
		var found []T
		if err := f.ask(ctx, r, &found, method); err != nil {
			return nil, err
		}
		path := f.targets.pathOf(r.frame)
		for i := range found {
			place(&found[i], path)
		}
		all = append(all, found...)
	}
	return all, err
}

// ask takes a document that cannot answer for one that has nothing to offer. Its checkpoints say why.
func (f *Finder) ask(ctx context.Context, r *realm, result any, method string, args ...any) error {
	if r == nil || f.targets.topIsLeaving() {
		return nil
	}
	err := f.call(ctx, r, result, method, args...)
	if probe, failed := errors.AsType[*ProbeError](err); failed {
		f.Failure = probe.Error()
		return nil
	}
	if errors.Is(err, errGone) {
		return nil
	}
	return err
}

// shownDocuments returns the top document and the frames that are shown.
func (f *Finder) shownDocuments(ctx context.Context) (shown []*realm, err error) {
	for _, r := range f.targets.readable() {
		visible := len(shown) < maxFramesDriven && !f.targets.topIsLeaving()
		for frame := r.frame; frame.parent != nil && visible; frame = frame.parent {
			holder, err := f.targets.ownerOf(ctx, frame, false)
			if err != nil && !cdp.Refused(err) {
				return nil, err
			}
			visible = holder.Shown
		}
		if visible {
			shown = append(shown, r)
		}
	}
	return shown, nil
}

// PageControl stands for a frame's whole page in a step. The top frame's name is "".
func PageControl(frame string) *archive.Control {
	return &archive.Control{Label: "page", Tag: "html", Frame: frame}
}
