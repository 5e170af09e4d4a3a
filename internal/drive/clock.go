package drive

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/sys/phases"
)

const (
	// never is the Next of a realm that has nothing scheduled.
	never = -1
	// gridMs matches GRID_MS in time.js.
	gridMs = 128
	// workLimit is how long the browser gets for work that the page asked of it, and messageLimit to carry a message.
	workLimit    = 5 * time.Second
	messageLimit = time.Second
	// A page whose observers keep causing changes gets this many frames at one instant.
	maxFramesAtOnce = 6
)

// BudgetError means that one of a capture's budgets ran out.
type BudgetError struct{ Budget string }

func (e *BudgetError) Error() string { return fmt.Sprintf("the %s budget ran out", e.Budget) }

// interrupted returns the reason, if there is one, why the drive cannot go on.
func (p *Page) interrupted(ctx context.Context) error {
	p.mu.Lock()
	crashed := p.crashed
	p.spent.Events = p.log.events
	p.mu.Unlock()
	p.spent.WallMs = max(p.spent.WallMs, time.Since(p.started).Milliseconds())
	bytes, overBytes := p.config.Proxy.Bytes()
	p.spent.Bytes = bytes
	over := func(spent, budget int64) bool { return budget > 0 && spent > budget }
	switch budgets := p.config.Budgets; {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case !p.config.Browser.Alive():
		return cdp.ErrClosed
	case crashed:
		return ErrCrashed
	case overBytes:
		return &BudgetError{"bytes"}
	case over(p.spent.Events, budgets.Events):
		return &BudgetError{"events"}
	case over(p.spent.Nodes, budgets.Nodes):
		return &BudgetError{"nodes"}
	case over(p.spent.WallMs, budgets.WallMs):
		return &BudgetError{"time"}
	}
	return nil
}

type pollOptions struct {
	Styles bool `json:"styles,omitempty"`
	Drawn  bool `json:"drawn,omitempty"`
	WaitMs int  `json:"waitMs,omitempty"`
}

// pollAll lets every realm's tasks run, and learns what each is waiting for.
func (p *Page) pollAll(ctx context.Context, options pollOptions) error {
	return p.pollSome(ctx, p.liveRealms(), options)
}

func (p *Page) pollSome(ctx context.Context, realms []*realm, options pollOptions) error {
	// While the top frame waits for a new document, the browser keeps back every command to the old one.
	if p.topIsLeaving() {
		return nil
	}
	return each(ctx, p, realms, func(r *realm) *cdp.Reply {
		p.begin(r)
		options.Drawn, r.drawn = r.drawn, false
		return r.post("poll", options)
	}, p.note)
}

func (p *Page) topIsLeaving() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.leaving()
}

// leaving reports whether the top frame is waiting for a new document. p.mu is held.
func (p *Page) leaving() bool {
	top := p.frameByID(p.TargetID)
	return top != nil && time.Since(top.navigating) < showLimit/2 || slices.ContainsFunc(p.network.open, func(r *request) bool {
		return r.resource == "document" && r.frameID == p.TargetID && !r.responded
	})
}

// begin brings a new document under the clock.
func (p *Page) begin(r *realm) {
	if r.begun {
		return
	}
	if r.begun = true; r.frame == nil {
		return
	}
	if p.virtual() {
		p.session.Post("Animation.setPlaybackRate", cdp.Params{"playbackRate": 0})
	}
	r.post("begin", p.now)
	r.post("setStep", p.guard.step, p.shield)
}

func (p *Page) note(r *realm, s status) {
	p.unbalanced += s.Sent - r.status.Sent - (s.Received - r.status.Received)
	r.status = s
	p.wantsFrame = p.wantsFrame || s.Frame
}

// total adds up what all realms are waiting for.
func (p *Page) total() (sum status) {
	for _, r := range p.liveRealms() {
		w := r.status.Work
		sum.Work = work{sum.Work.Local + w.Local, sum.Work.Body + w.Body, sum.Work.Network + w.Network, sum.Work.Drawn + w.Drawn}
		sum.Bodies += r.status.Bodies
	}
	return sum
}

// settle returns when nothing more can happen without page time moving.
func (p *Page) settle(ctx context.Context) error {
	if !p.virtual() {
		return p.settleReally(ctx)
	}
	if err := p.pollAll(ctx, pollOptions{}); err != nil {
		return err
	}
	return p.finishInstant(ctx, true)
}

// finishInstant does, one at a time and in a fixed order, whatever the page is waiting for.
// Unless it is to be thorough, it leaves the effects of its last frame for the next step to find.
func (p *Page) finishInstant(ctx context.Context, thorough bool) error {
	frames, stylesStale := 0, thorough
	for waitingSince := time.Now(); ; {
		if err := p.interrupted(ctx); err != nil {
			return err
		}
		acted, waited, err := p.serveOne(ctx, time.Since(waitingSince))
		switch {
		case err != nil:
			return err
		case acted:
			p.wantsFrame, stylesStale, frames, waitingSince = true, true, 0, time.Now()
		case waited:
			stylesStale = true
		case p.topIsLeaving():
			return nil
		case stylesStale:
			// Styles ask for fonts and backgrounds only when they are worked out.
			stylesStale = false
			err = p.pollAll(ctx, pollOptions{Styles: true})
		case p.wantsFrame && frames < maxFramesAtOnce:
			frames++
			stylesStale = thorough
			err = p.drawFrame(ctx, false)
		default:
			p.wantsFrame = false
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// serveOne hands the page one message or response, or waits a moment for work that is under way.
func (p *Page) serveOne(ctx context.Context, waitedFor time.Duration) (acted, waited bool, err error) {
	p.awaitWorkers(ctx)
	if !p.topIsLeaving() && slices.ContainsFunc(p.liveRealms(), func(r *realm) bool { return !r.begun }) {
		return false, true, p.pollAll(ctx, pollOptions{})
	}
	if judged, err := p.judgeIntercepted(ctx); judged || err != nil {
		return false, true, cmp.Or(err, p.pollAll(ctx, pollOptions{}))
	}
	pending, streaming, leaving := p.total().Work, len(p.streams()) > 0, p.topIsLeaving()
	waitForWork := func(limit time.Duration) (bool, bool, error) {
		if waitedFor > limit {
			return true, false, each[any](ctx, p, p.liveRealms(), func(r *realm) *cdp.Reply { r.status.Work = work{}; return r.post("forgive") }, nil)
		}
		return false, true, p.pollAll(ctx, pollOptions{WaitMs: 10})
	}
	if !leaving {
		if pending.Local > 0 || pending.Body > 0 && !streaming {
			return waitForWork(workLimit)
		}
		if acted, err = p.deliverNext(ctx); acted || err != nil {
			return acted, false, err
		}
	}
	if acted, err = p.releaseNext(ctx); acted || err != nil || p.topIsLeaving() {
		return acted, false, err
	}
	switch {
	case leaving || slices.ContainsFunc(p.liveRealms(), func(r *realm) bool { return !r.begun }):
		return false, true, p.pollAll(ctx, pollOptions{})
	case pending.Drawn > 0:
		if err := p.drawFrame(ctx, true); err != nil {
			return false, false, err
		}
		return waitForWork(workLimit)
	case pending.Network > 0:
		return waitForWork(workLimit)
	case pending.Body > 0:
		// It is probably the body of a stream that is still open.
		return waitForWork(100 * time.Millisecond)
	case p.unbalanced > 0 && (waitedFor < messageLimit || waitedFor < workLimit && !p.losesMessages):
		time.Sleep(min(waitedFor/4, 10*time.Millisecond))
		return false, true, p.pollAll(ctx, pollOptions{})
	}
	p.losesMessages, p.unbalanced = p.losesMessages || p.unbalanced > 0, 0
	return false, false, nil
}

// drawFrame has the browser run one frame, which is when it sends animation, scroll and observer events.
func (p *Page) drawFrame(ctx context.Context, display bool) error {
	defer phases.Enter(ctx, "frames")()
	p.wantsFrame = false
	for _, r := range p.documents() {
		r.drawn = true
	}
	if p.config.Browser.StepsFrames {
		var frame struct{ HasDamage bool }
		err := p.beginFrame(ctx, cdp.Params{"noDisplayUpdates": !display}, &frame)
		if frame.HasDamage {
			p.unpainted = nil
		}
		return err
	}
	return each[any](ctx, p, p.documents()[:min(1, len(p.documents()))], func(r *realm) *cdp.Reply { return r.post("realFrame") }, nil)
}

func (p *Page) beginFrame(ctx context.Context, params cdp.Params, result any) error {
	leave := phases.Enter(ctx, "waiting for a frame's turn")
	asked := time.Now()
	reply, err := p.config.Browser.BeginFrame(ctx, p.session, params)
	leave()
	// Other pages' frames are not taken out of this one's budget.
	p.started = p.started.Add(time.Since(asked))
	if err != nil {
		return err
	}
	return p.wait(ctx, reply, result)
}

// Advance moves page time on by ms, and has each canvas show its latest frame.
func (p *Page) Advance(ctx context.Context, ms int64) error {
	if err := p.advance(ctx, ms); err != nil {
		return err
	}
	return p.showHeldFrames(ctx)
}

func (p *Page) showHeldFrames(ctx context.Context) error {
	behind := slices.DeleteFunc(p.documents(), func(r *realm) bool { return !r.status.Held || p.topIsLeaving() })
	return each[any](ctx, p, behind, func(r *realm) *cdp.Reply { return r.post("showHeldFrames") }, nil)
}

func (p *Page) advance(ctx context.Context, ms int64) error {
	defer phases.Enter(ctx, "stepping")()
	until := p.now + ms
	if !p.virtual() {
		return p.advanceReally(ctx, until)
	}
	for {
		reached, err := p.step(ctx, until)
		if err == nil {
			err = p.finishInstant(ctx, false)
		}
		if err != nil {
			return err
		}
		if !reached {
			continue
		}
		p.wantsFrame = true
		if err := p.finishInstant(ctx, true); err != nil {
			return err
		}
		if _, next := p.firstDue(); next > until {
			return nil
		}
	}
}

// firstDue returns the realm with the earliest callback, and its time, which is huge if none has one.
func (p *Page) firstDue(except ...*realm) (first *realm, next int64) {
	next = 1 << 53
	for _, r := range p.liveRealms() {
		if at := max(r.status.Next, p.now); r.status.Next != never && at < next && !slices.Contains(except, r) {
			first, next = r, at
		}
	}
	return first, next
}

// step lets one realm run as far towards until as it can before anything else is due.
func (p *Page) step(ctx context.Context, until int64) (reached bool, err error) {
	realms := p.liveRealms()
	runner, next := p.firstDue()
	limit := p.stepLimit(ctx, until, next)
	if len(realms) == 0 || p.topIsLeaving() {
		p.setNow(limit)
		return limit == until, nil
	}
	if runner == nil {
		runner = realms[0]
	}
	others := slices.DeleteFunc(realms, func(r *realm) bool { return r == runner })
	if len(others) > 0 {
		_, theirs := p.firstDue(runner)
		limit = min(limit, theirs)
		// The others hear the time first, because the runner may call into them.
		var elsewhere []*cdp.Reply
		for _, r := range others {
			if told := r.post("advanceTo", min(next, limit)); r.session != runner.session {
				elsewhere = append(elsewhere, told)
			}
		}
		// Another thread could otherwise get the runner's message first. One that has gone is noticed by the next poll.
		for _, told := range elsewhere {
			_ = p.wait(ctx, told, nil)
		}
	}
	var after status
	p.begin(runner)
	p.setRunning(true)
	err = p.call(ctx, runner, &after, "run", limit, runner.drawn)
	p.setNow(after.Now)
	p.setRunning(false)
	if runner.drawn = false; p.survives(runner, err) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	p.note(runner, after)
	for _, r := range others {
		r.post("advanceTo", p.now)
	}
	err = p.pollSome(ctx, others, pollOptions{})
	_, next = p.firstDue()
	return p.now >= until && next > until, err
}

// stepLimit returns the page time, no later than until, at which the network next has something for the page.
func (p *Page) stepLimit(ctx context.Context, until, nextCallback int64) int64 {
	limit := until
	p.mu.Lock()
	for _, r := range p.network.open {
		if !r.released && r.notBefore > p.now {
			limit = min(limit, r.notBefore)
		}
	}
	p.mu.Unlock()
	if len(p.streams()) > 0 {
		// Looking further ahead would wait for a message that the page's own next callback may be about to ask for.
		limit = min(limit, (nextCallback/gridMs+1)*gridMs)
		if r, due := p.nextMessage(ctx, limit); r != nil {
			return due
		}
	}
	return limit
}

func (p *Page) setNow(now int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if now > p.now {
		p.now, p.network.generation = now, min(p.network.generation, maxChain)
		if p.network.generation < maxChain || !slices.ContainsFunc(p.network.open, func(r *request) bool { return r.generation > maxChain }) {
			p.network.generation = 0
		}
	}
}
