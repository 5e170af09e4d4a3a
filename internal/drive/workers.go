package drive

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/chromium/cdp"
)

// workers follows the page's workers until each is a realm. Page.mu guards it.
type workers struct {
	// ordinals numbers workers, by target, in the order in which the page made them. They attach in any order.
	ordinals map[string]int
	// starting holds the workers that have not reached their first statement.
	starting map[*cdp.Session]*startingWorker
}

type startingWorker struct {
	targetID string
	// overdue marks one that is waited for no longer.
	overdue bool
}

func newWorkers() workers {
	return workers{ordinals: map[string]int{}, starting: map[*cdp.Session]*startingWorker{}}
}

func (w *workers) ordinal(targetID string) int {
	if w.ordinals[targetID] == 0 {
		w.ordinals[targetID] = len(w.ordinals) + 1
	}
	return w.ordinals[targetID]
}

func (p *Page) adoptWorker(target chromium.Target, parent int) {
	s := target.Session
	record := p.came(strings.ReplaceAll(target.Type, "_", "-"), target.URL, parent)
	p.network.sessions[s] = record
	p.workers.starting[s] = &startingWorker{targetID: target.ID}
	s.Handle(func(method string, params json.RawMessage) { p.handle(s, record.ID, method, params) })
	p.watch(s)
	s.Post("Network.setUserAgentOverride", cdp.Params{"userAgent": p.config.Settings.UserAgent, "acceptLanguage": p.config.Settings.Locale})
	// A waiting worker has no timers or fetch to hook yet. It gets them just before its first statement.
	s.Post("Debugger.enable", nil)
	s.Post("Debugger.setInstrumentationBreakpoint", cdp.Params{"instrumentation": "beforeScriptExecution"})
	s.Post("Runtime.runIfWaitingForDebugger", nil)
}

// hookWorker puts the driver's script into a worker that has paused before its own.
func (p *Page) hookWorker(s *cdp.Session) {
	w := p.workers.starting[s]
	if w == nil {
		return
	}
	delete(p.workers.starting, s)
	r := &realm{session: s, ordinal: p.workers.ordinal(w.targetID), status: status{Next: never}}
	s.Post("Runtime.evaluate", cdp.Params{"expression": fmt.Sprintf("%s\n__clonegate.begin(%d)", p.script(r.ordinal), p.now)})
	s.Post("Debugger.disable", nil)
	p.realms = append(p.realms, r)
}

// awaitWorkers returns when each starting worker has begun, has gone, or needs a response first.
func (p *Page) awaitWorkers(ctx context.Context) {
	var awaited *startingWorker
	if p.await(ctx, workLimit, func() bool {
		for s, w := range p.workers.starting {
			needs := func(r *request) bool { return !r.released && (r.session == s || r.id == w.targetID) }
			if awaited = w; !w.overdue && !slices.ContainsFunc(p.network.open, needs) {
				return false
			}
		}
		return true
	}) {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	awaited.overdue = true
}
