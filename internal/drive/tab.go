package drive

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/clonegate/clonegate/internal/chromium/cdp"
)

// ErrCrashed means that the page's process died.
var ErrCrashed = errors.New("the page crashed")

// errGone means that a document or worker went away during a call. The drive goes on without it.
var errGone = errors.New("the document is gone")

// ProbeError means that the driver's own code failed inside the page.
type ProbeError struct{ Detail string }

func (e *ProbeError) Error() string {
	lines := strings.SplitN(e.Detail, "\n", 3)
	return "the probe failed in the page: " + strings.Join(strings.Fields(strings.Join(lines[:min(2, len(lines))], " ")), " ")
}

// tab is what the parts of a Page share: its session, its time, and the means to wait for the browser.
type tab struct {
	config  Config
	origin  string
	session *cdp.Session
	topID   cdp.FrameID
	// unblock is called now and then, with mu held, while the driver waits for an answer.
	unblock func(waited time.Duration)

	// mu guards all that the browser's events change: the fields below, and those of targets, network and eventLog.
	// It is one lock because the driver waits for conditions that span them.
	mu      sync.Mutex
	changed chan struct{}
	crashed bool
	// now is the page time. Only the driving goroutine changes it, so that one may read it without mu.
	now int64
	// While a realm is running, its time is ahead of now. What the browser reports meanwhile is undated until the run is over.
	running bool
	undated []func(now int64)
}

func (t *tab) virtual() bool { return !t.config.RealClock }

// atPageTime calls use with the page time of an event, now or at the end of the run that caused it. t.mu is held, then too.
func (t *tab) atPageTime(use func(now int64)) {
	if t.running {
		t.undated = append(t.undated, use)
		return
	}
	use(t.now)
}

func (t *tab) setRunning(running bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, use := range t.undated {
		use(t.now)
	}
	t.running, t.undated = running, nil
}

// signal wakes whoever waits for an event. t.mu is held.
func (t *tab) signal() {
	close(t.changed)
	t.changed = make(chan struct{})
}

// await waits until done, which runs under t.mu, is true. It is false if limit passes, or the run ends, first.
func (t *tab) await(ctx context.Context, limit time.Duration, done func() bool, alsoOn ...<-chan struct{}) bool {
	var other <-chan struct{}
	if len(alsoOn) > 0 {
		other = alsoOn[0]
	}
	deadline := time.Now().Add(limit)
	for {
		t.mu.Lock()
		finished, changed, crashed := done(), t.changed, t.crashed
		t.mu.Unlock()
		left := time.Until(deadline)
		if finished || crashed || left <= 0 {
			return finished
		}
		// Some conditions are not the browser's events, so they are also looked at now and then.
		select {
		case <-changed:
		case <-other:
			other = nil
		case <-time.After(min(left, 10*time.Millisecond)):
		case <-ctx.Done():
			return false
		case <-t.config.Browser.Root.Closed():
			return false
		}
	}
}

func (t *tab) sleep(ctx context.Context, d time.Duration) {
	t.await(ctx, d, func() bool { return false })
}

// answer waits for the browser, under the limit for a page that hangs.
func answer[R any](ctx context.Context, t *tab, wait func(context.Context) (R, error)) (R, error) {
	limited, cancel := context.WithTimeoutCause(ctx, hangLimit, ErrHung)
	defer cancel()
	defer t.watchWait()()
	result, err := wait(limited)
	// The crash's event comes just after its calls are failed.
	if errors.Is(err, cdp.ErrDetached) && t.await(ctx, 20*time.Millisecond, func() bool { return t.crashed }) {
		return result, ErrCrashed
	}
	return result, err
}

// watchWait calls unblock until stop is called.
func (t *tab) watchWait() (stop func()) {
	const interval = 200 * time.Millisecond
	since, stopped := time.Now(), false
	var timer *time.Timer
	t.mu.Lock()
	defer t.mu.Unlock()
	timer = time.AfterFunc(interval, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if !stopped {
			t.unblock(time.Since(since))
			timer.Reset(interval)
		}
	})
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		stopped = true
		timer.Stop()
	}
}

// wait is answer for calls that have no result.
func (t *tab) wait(ctx context.Context, calls ...*cdp.Call) error {
	_, err := answer(ctx, t, func(ctx context.Context) (any, error) { return nil, cdp.All(ctx, calls...) })
	return err
}

// value waits for an evaluation, and decodes its value into result, which may be nil.
func (t *tab) value(ctx context.Context, evaluation cdp.Evaluation, result any) error {
	value, err := answer(ctx, t, evaluation.Wait)
	var thrown *cdp.ScriptError
	switch {
	case cdp.Refused(err), errors.Is(err, cdp.ErrDetached):
		return fmt.Errorf("%w (%w)", errGone, err)
	case errors.As(err, &thrown):
		return &ProbeError{thrown.Description}
	case err != nil || result == nil || value == nil:
		return err
	}
	if err := json.Unmarshal(value, result); err != nil {
		return &ProbeError{err.Error()}
	}
	return nil
}

func (t *tab) call(ctx context.Context, r *realm, result any, method string, args ...any) error {
	return t.value(ctx, r.post(method, args...), result)
}

func isDone(call *cdp.Call) bool { return isClosed(call.Done()) }

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
