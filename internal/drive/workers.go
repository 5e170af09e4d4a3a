package drive

import (
	"context"
	"fmt"
	"slices"

	"github.com/clonegate/clonegate/internal/chromium/cdp"
)

type startingWorker struct {
	targetID string
	// overdue marks one that is waited for no longer.
	overdue bool
}

func (t *targets) ordinal(targetID string) int {
	if t.ordinals[targetID] == 0 {
		t.ordinals[targetID] = len(t.ordinals) + 1
	}
	return t.ordinals[targetID]
}

func (t *targets) startWorker(target cdp.Attached) {
	s := target.Session
	t.starting[s] = &startingWorker{targetID: string(target.ID)}
	watch(s)
	s.SetUserAgent(t.config.Settings.UserAgent, t.config.Settings.Locale)
	// A waiting worker has no timers or fetch to hook yet. It gets them just before its first statement.
	s.PauseBeforeScripts()
	s.Start()
}

// hookWorker puts the driver's script into a worker that has paused before its own.
func (t *targets) hookWorker(s *cdp.Session) {
	w := t.starting[s]
	if w == nil {
		return
	}
	delete(t.starting, s)
	r := &realm{Realm: cdp.Realm{Session: s}, ordinal: t.ordinal(w.targetID), status: status{Next: never}}
	r.Evaluate(fmt.Sprintf("%s\n__clonegate.begin(%d)", t.script(r.ordinal), t.now))
	s.StopDebugger()
	t.realms = append(t.realms, r)
}

// awaitWorkers returns when each starting worker has begun, has gone, or needs a response first.
func (n *network) awaitWorkers(ctx context.Context) {
	var awaited *startingWorker
	ready := n.await(ctx, workLimit, func() bool {
		for s, w := range n.targets.starting {
			needs := func(r *request) bool { return !r.released && (r.session == s || string(r.id) == w.targetID) }
			if !w.overdue && !slices.ContainsFunc(n.open, needs) {
				awaited = w
				return false
			}
		}
		return true
	})
	if !ready {
		n.mu.Lock()
		defer n.mu.Unlock()
		awaited.overdue = true
	}
}
