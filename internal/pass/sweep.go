package pass

import (
	"context"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
)

// sweep scrolls the window, then each frame and scroller, to its end, and goes back to the top.
func (p *Planner) sweep(ctx context.Context) error {
	before := p.last.N
	if err := p.sweepOne(ctx, "", 0, -1); err != nil {
		return err
	}
	scrollers, err := p.finder.Scrollers(ctx)
	if err != nil {
		return err
	}
	nested := 0
	for _, s := range scrollers {
		if s.RangeX == 0 && s.RangeY == 0 || s.ID == 0 && s.Frame == "" {
			continue
		}
		nested++
		steps := maxNestedSteps
		if nested > maxNestedScrollers {
			steps = 0
		} else if s.Height*2 > p.settings.Height && s.Width*2 > p.settings.Width {
			// An app that scrolls one big element instead of the window is swept as the window would be.
			steps = -1
		}
		if err := p.sweepOne(ctx, s.Frame, s.ID, steps); err != nil {
			return err
		}
	}
	if p.last.N == before {
		return nil
	}
	return p.Take(ctx, archive.Action{Do: explore.Scroll, WaitMs: explore.ScrollMs})
}

// sweepOne scrolls one box in at most steps steps, or with -1 until it ends or the height budget does.
func (p *Planner) sweepOne(ctx context.Context, frame string, id, steps int) error {
	var sweep, taken explore.Sweep
	defer func() {
		covered, _ := taken.Distance()
		_, total := sweep.Distance()
		p.reach.Scrolled, p.reach.Scrollable = p.reach.Scrolled+min(covered, total), p.reach.Scrollable+total
	}()
	for ; ; steps-- {
		now, err := p.finder.Scroller(ctx, frame, id)
		if err != nil {
			return err
		}
		do, x, y := sweep.Next(now)
		// A small box gets no rest of its own.
		if do == "" || steps == 0 || do == explore.Wait && steps > 0 {
			return nil
		}
		if err := p.run.Page.SpendHeight(int64(max(x, -x, y))); err != nil {
			return err
		}
		action := archive.Action{Do: explore.Wait, WaitMs: explore.RestMs}
		if do == explore.Scroll {
			action = archive.Action{Do: do, X: x, Y: y, WaitMs: explore.ScrollMs}
		}
		if do == explore.Scroll && (id != 0 || frame != "") {
			action.On, err = p.finder.Describe(ctx, frame, id)
			if action.On == nil {
				return err
			}
		}
		began := p.run.Page.Now()
		if err := p.Take(ctx, action); err != nil {
			return err
		}
		taken = sweep
		if do == explore.Scroll {
			err = p.dwell(ctx, began)
		}
		if err != nil {
			return err
		}
	}
}

// dwell stays where a scroll has led, for as long as the page is waiting to see whether the visitor does.
func (p *Planner) dwell(ctx context.Context, since int64) error {
	ms, err := p.finder.Dwell(ctx, since)
	if err != nil || ms == 0 {
		return err
	}
	return p.Take(ctx, archive.Action{Do: explore.Wait, WaitMs: ms + explore.ScrollMs})
}
