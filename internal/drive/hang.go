package drive

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

// hangLimit is how long the page may keep its thread from the driver, and probeLimit how long each question about the cause may take.
const (
	hangLimit  = 25 * time.Second
	probeLimit = 3 * time.Second
)

// ErrHung means that the page's thread did not come back. ExplainHang finds out why.
var ErrHung = fmt.Errorf("the page did not respond for %v", hangLimit)

var (
	errScriptHangs = wording.Errorf("%w: a script of its own holds its thread; if it waits in a loop for the time to pass, try %v", ErrHung, settings.Clock.Is("real"))
	errTooLarge    = fmt.Errorf("%w: it is too large to lay out and read in that time; try a page with less on it, or a machine that is less busy", ErrHung)
	errStopped     = fmt.Errorf("%w: the browser's process for it is not running; it was stopped, or the machine is short of memory, so free some and try again", ErrHung)
)

// ExplainHang returns ErrHung with its cause and the fix. It ends the script that is running, so the page is of no use afterwards.
func (p *Page) ExplainHang(ctx context.Context) error {
	answered := func(call *cdp.Call) error {
		limited, cancel := context.WithTimeout(ctx, probeLimit)
		defer cancel()
		return call.Err(limited)
	}
	// A script may start again, as an interval's does.
	for range 3 {
		before := p.config.Browser.RendererTime(ctx)
		// This interrupts a script, but has to wait for the browser's own work.
		if errors.Is(answered(p.session.EndScript()), context.DeadlineExceeded) {
			if p.config.Browser.RendererTime(ctx)-before < probeLimit/100 {
				return errStopped
			}
			return errTooLarge
		}
		var suspects []string
		documents := p.targets.documents()
		for _, r := range documents {
			reply := r.post("suspect")
			if answered(reply.Call) != nil {
				break
			}
			suspect, _ := reply.Wait(ctx)
			suspects = append(suspects, string(suspect))
		}
		switch {
		case len(suspects) < len(documents):
		case slices.Contains(suspects, `"script"`) && !slices.Contains(suspects, `"reading"`):
			return errScriptHangs
		default:
			return errTooLarge
		}
	}
	return errScriptHangs
}
