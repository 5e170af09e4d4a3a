package drive

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/sys/phases"
)

const (
	// gridMs matches GRID_MS in time.js.
	gridMs = 128
	// workLimit is how long the browser gets for work that the page asked of it, and messageLimit to carry a message.
	workLimit    = 5 * time.Second
	messageLimit = time.Second
	// A page whose observers keep causing changes gets this many frames at one instant.
	maxFramesAtOnce = 6
)

// clock moves page time on, and between two instants does whatever the page is waiting for.
type clock struct {
	*tab
	targets  *targets
	network  *network
	poller   *poller
	screen   *screen
	shield   *shield
	releaser *releaser
	budget   *budget

	// losesMessages is set once a message between threads was waited for in vain.
	losesMessages bool
}

// settle returns when nothing more can happen without page time moving.
func (c *clock) settle(ctx context.Context) error {
	if !c.virtual() {
		return c.settleReally(ctx)
	}
	if err := c.poller.poll(ctx); err != nil {
		return err
	}
	return c.finishInstant(ctx, true)
}

// redraw lets the page hear of what input or scrolling has changed.
func (c *clock) redraw(ctx context.Context) error {
	c.poller.wantsFrame = true
	if !c.virtual() {
		return nil
	}
	return c.finishInstant(ctx, true)
}

// finishInstant does, one at a time and in a fixed order, whatever the page is waiting for.
// Unless it is to be thorough, it leaves the effects of its last frame for the next step to find.
func (c *clock) finishInstant(ctx context.Context, thorough bool) error {
	frames, stylesStale := 0, thorough
	for waitingSince := time.Now(); ; {
		if err := c.budget.interrupted(ctx); err != nil {
			return err
		}
		acted, waited, err := c.serveOne(ctx, time.Since(waitingSince))
		switch {
		case err != nil:
			return err
		case acted:
			c.poller.wantsFrame, stylesStale, frames, waitingSince = true, true, 0, time.Now()
		case waited:
			stylesStale = true
		case c.targets.topIsLeaving():
			return nil
		case stylesStale:
			// Styles ask for fonts and backgrounds only when they are worked out.
			stylesStale = false
			err = c.poller.pollAll(ctx, pollOptions{Styles: true})
		case c.poller.wantsFrame && frames < maxFramesAtOnce:
			frames++
			before := c.targets.navigationCount()
			err = c.screen.drawFrame(ctx, cdp.Undisplayed)
			// A frame's answer can overtake the last navigations of its handlers, which must still replace the first. A poll's cannot.
			stylesStale = thorough || c.targets.navigationCount() != before
		default:
			c.poller.wantsFrame = false
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// serveOne hands the page one message or response, or waits a moment for work that is under way.
func (c *clock) serveOne(ctx context.Context, waitedFor time.Duration) (acted, waited bool, err error) {
	c.network.awaitWorkers(ctx)
	if !c.targets.topIsLeaving() && c.targets.hasNewRealm() {
		return false, true, c.poller.poll(ctx)
	}
	if judged, err := c.shield.judgeIntercepted(ctx); judged || err != nil {
		return false, true, cmp.Or(err, c.poller.poll(ctx))
	}
	pending, streaming, leaving := c.poller.total().Work, len(c.network.streams()) > 0, c.targets.topIsLeaving()
	waitForWork := func(limit time.Duration) (bool, bool, error) {
		if waitedFor > limit {
			c.mu.Lock()
			c.network.withheld = c.network.withheld || limit == workLimit
			c.mu.Unlock()
			realms := c.targets.liveRealms()
			for _, r := range realms {
				r.status.Work = work{}
			}
			return true, false, c.targets.tell(ctx, realms, "forgive")
		}
		return false, true, c.poller.pollAll(ctx, pollOptions{WaitMs: 10})
	}
	if !leaving {
		if pending.Local > 0 || pending.Body > 0 && !streaming {
			return waitForWork(workLimit)
		}
		if acted, err = c.releaser.deliverNext(ctx); acted || err != nil {
			return acted, false, err
		}
	}
	if acted, err = c.releaser.releaseNext(ctx); acted || err != nil || c.targets.topIsLeaving() {
		return acted, false, err
	}
	switch {
	case leaving || c.targets.hasNewRealm():
		return false, true, c.poller.poll(ctx)
	case pending.Drawn > 0:
		if err := c.screen.drawFrame(ctx, cdp.Displayed); err != nil {
			return false, false, err
		}
		return waitForWork(workLimit)
	case pending.Network > 0:
		return waitForWork(workLimit)
	case pending.Body > 0:
		// It is probably the body of a stream that is still open.
		return waitForWork(100 * time.Millisecond)
	case c.poller.inFlight > 0 && (waitedFor < messageLimit || waitedFor < workLimit && !c.losesMessages):
		time.Sleep(min(waitedFor/4, 10*time.Millisecond))
		return false, true, c.poller.poll(ctx)
	}
	c.losesMessages, c.poller.inFlight = c.losesMessages || c.poller.inFlight > 0, 0
	return false, false, nil
}

// advanceAndShow moves page time on by ms, and has each canvas show its latest frame.
func (c *clock) advanceAndShow(ctx context.Context, ms int64) error {
	if err := c.advance(ctx, ms); err != nil {
		return err
	}
	return c.screen.showHeldFrames(ctx)
}

func (c *clock) advance(ctx context.Context, ms int64) error {
	defer phases.Enter(ctx, "stepping")()
	until := c.now + ms
	if !c.virtual() {
		return c.advanceReally(ctx, until)
	}
	for {
		reached, err := c.step(ctx, until)
		if err == nil {
			err = c.finishInstant(ctx, false)
		}
		if err != nil {
			return err
		}
		if !reached {
			continue
		}
		c.poller.wantsFrame = true
		if err := c.finishInstant(ctx, true); err != nil {
			return err
		}
		if _, next := c.firstDue(); next > until {
			return nil
		}
	}
}

// firstDue returns the realm with the earliest callback, and its time, which is huge if none has one.
func (c *clock) firstDue(except ...*realm) (first *realm, next int64) {
	next = 1 << 53
	for _, r := range c.targets.liveRealms() {
		if at := max(r.status.Next, c.now); r.status.Next != never && at < next && !slices.Contains(except, r) {
			first, next = r, at
		}
	}
	return first, next
}

// step lets one realm run as far towards until as it can before anything else is due.
func (c *clock) step(ctx context.Context, until int64) (reached bool, err error) {
	realms := c.targets.liveRealms()
	runner, next := c.firstDue()
	limit, err := c.network.expireCookies(ctx, until)
	if err != nil {
		return false, err
	}
	limit = c.stepLimit(ctx, limit, next)
	if len(realms) == 0 || c.targets.topIsLeaving() {
		c.network.setNow(limit)
		return limit == until, nil
	}
	if runner == nil {
		runner = realms[0]
	}
	others := slices.DeleteFunc(realms, func(r *realm) bool { return r == runner })
	if len(others) > 0 {
		_, theirs := c.firstDue(runner)
		limit = min(limit, theirs)
		// The others hear the time first, because the runner may call into them.
		var elsewhere []*cdp.Call
		for _, r := range others {
			if told := r.post("advanceTo", min(next, limit)); r.Session != runner.Session {
				elsewhere = append(elsewhere, told.Call)
			}
		}
		// Another thread could otherwise get the runner's message first. One that has gone is noticed by the next poll.
		_ = c.wait(ctx, elsewhere...)
	}
	var after status
	c.poller.begin(runner)
	c.config.Proxy.KeepNavigations()
	c.setRunning(true)
	err = c.call(ctx, runner, &after, "run", limit, runner.drawn)
	c.network.setNow(after.Now)
	c.setRunning(false)
	runner.drawn = false
	if c.targets.survives(runner, err) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	c.poller.note(runner, after)
	for _, r := range others {
		r.post("advanceTo", c.now)
	}
	err = c.poller.pollSome(ctx, others, pollOptions{})
	_, next = c.firstDue()
	return c.now >= until && next > until, err
}

// stepLimit returns the page time, no later than until, at which the network next has something for the page.
func (c *clock) stepLimit(ctx context.Context, until, nextCallback int64) int64 {
	limit := until
	c.mu.Lock()
	for _, r := range c.network.open {
		if !r.released && r.notBefore > c.now {
			limit = min(limit, r.notBefore)
		}
	}
	c.mu.Unlock()
	if len(c.network.streams()) > 0 {
		// Looking further ahead would wait for a message that the page's own next callback may be about to ask for.
		limit = min(limit, (nextCallback/gridMs+1)*gridMs)
		if r, due := c.releaser.nextMessage(ctx, limit); r != nil {
			return due
		}
	}
	return limit
}
