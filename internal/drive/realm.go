package drive

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/evidence"
)

// ErrCrashed means that the page's process died.
var ErrCrashed = errors.New("the page crashed")

// errGone means that a document or worker went away during a call. The drive goes on without it.
var errGone = errors.New("the document is gone")

// realm is a document or a worker: something with a clock of its own.
type realm struct {
	session *cdp.Session
	// frame is nil, and contextID 0, for a worker.
	frame     *frame
	contextID int
	ordinal   int

	// These belong to the driving goroutine.
	begun   bool
	drawn   bool
	status  status
	builder evidence.Builder
}

// status is what a realm says after each step. See stepping.js.
type status struct {
	Now, Next      int64
	Frame, Held    bool
	Intercepted    bool
	Work           work
	Bodies         int
	Sent, Received int
}

type work struct{ Local, Body, Network, Drawn int }

type evaluation struct {
	Result struct {
		Value       json.RawMessage
		Description string
	}
	ExceptionDetails *exception
}

type exception struct {
	Text      string
	Exception remoteValue
}

// evaluate starts an expression in r, and awaits it if it is a promise.
func (r *realm) evaluate(expression string) *cdp.Reply {
	params := cdp.Params{"expression": expression, "awaitPromise": true, "returnByValue": true}
	if r.contextID != 0 {
		params["contextId"] = r.contextID
	}
	return r.session.Post("Runtime.evaluate", params)
}

// post starts a method of the handle that main.js exports.
func (r *realm) post(method string, args ...any) *cdp.Reply {
	return r.evaluate(callText(method, args...))
}

func callText(method string, args ...any) string {
	encoded, _ := json.Marshal(append([]any{}, args...))
	return fmt.Sprintf("__clonegate.%s(%s)", method, encoded[1:len(encoded)-1])
}

// wait is Reply.Wait under the limit for a page that hangs.
func (p *Page) wait(ctx context.Context, reply *cdp.Reply, result any) error {
	limited, cancel := context.WithTimeoutCause(ctx, hangLimit, ErrHung)
	defer cancel()
	err := reply.Wait(limited, result)
	if errors.Is(err, cdp.ErrDetached) {
		// The crash's event comes just after its calls are failed.
		if p.await(ctx, 20*time.Millisecond, func() bool { return p.crashed }) {
			return ErrCrashed
		}
	}
	return err
}

// value waits for an evaluation, and decodes its value into result.
func (p *Page) value(ctx context.Context, reply *cdp.Reply, result any) error {
	var evaluated evaluation
	err := p.wait(ctx, reply, &evaluated)
	var refusal *cdp.Error
	switch {
	case errors.As(err, &refusal), errors.Is(err, cdp.ErrDetached):
		return fmt.Errorf("%w (%w)", errGone, err)
	case err != nil:
		return err
	case evaluated.ExceptionDetails != nil:
		return &ProbeError{evaluated.ExceptionDetails.Exception.Description}
	case result == nil || evaluated.Result.Value == nil:
		return nil
	}
	if err := json.Unmarshal(evaluated.Result.Value, result); err != nil {
		return &ProbeError{err.Error()}
	}
	return nil
}

// ProbeError means that the driver's own code failed inside the page.
type ProbeError struct{ Detail string }

func (e *ProbeError) Error() string {
	lines := strings.SplitN(e.Detail, "\n", 3)
	return "the probe failed in the page: " + strings.Join(strings.Fields(strings.Join(lines[:min(2, len(lines))], " ")), " ")
}

func (p *Page) call(ctx context.Context, r *realm, result any, method string, args ...any) error {
	return p.value(ctx, r.post(method, args...), result)
}

// liveRealms returns the documents in the order of their frames' creation, and then the workers.
func (p *Page) liveRealms() []*realm {
	p.mu.Lock()
	defer p.mu.Unlock()
	realms := slices.Clone(p.realms)
	slices.SortStableFunc(realms, func(a, b *realm) int { return a.order() - b.order() })
	return realms
}

func (r *realm) order() int {
	if r.frame == nil {
		return 1<<30 + r.ordinal
	}
	return r.frame.target.ID
}

func (p *Page) documents() []*realm {
	return slices.DeleteFunc(p.liveRealms(), func(r *realm) bool { return r.frame == nil })
}

// top returns the top document, or nil if there is none.
func (p *Page) top() *realm {
	for _, r := range p.documents() {
		if r.frame.id == p.TargetID {
			return r
		}
	}
	return nil
}

// drop forgets the realms that are gone. p.mu is held.
func (p *Page) drop(gone func(*realm) bool) {
	p.realms = slices.DeleteFunc(p.realms, gone)
}

// each calls a method in realms at once, and hands each answer to use. A realm that has gone is passed over.
func each[T any](ctx context.Context, p *Page, realms []*realm, post func(*realm) *cdp.Reply, use func(*realm, T)) error {
	replies := make([]*cdp.Reply, len(realms))
	for i, r := range realms {
		replies[i] = post(r)
	}
	for i, r := range realms {
		var result T
		err := p.value(ctx, replies[i], &result)
		if p.survives(r, err) {
			continue
		}
		if err != nil {
			return err
		}
		if use != nil {
			use(r, result)
		}
	}
	return nil
}

// survives reports whether err only means that r can no longer be driven, and forgets r if so.
func (p *Page) survives(r *realm, err error) bool {
	var probe *ProbeError
	if !errors.Is(err, errGone) && (r.frame != nil || !errors.Is(err, ErrHung) && !errors.As(err, &probe)) {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.drop(func(other *realm) bool { return other == r })
	return true
}

// Eval evaluates an expression in the top document and returns its value as JSON. While
// a promise is pending, page time moves on, for up to ten seconds of it.
func (p *Page) Eval(ctx context.Context, expression string) (json.RawMessage, error) {
	top := p.top()
	if top == nil {
		return nil, errors.New("there is no document to evaluate in")
	}
	reply := top.evaluate(expression)
	for waited := 0; !isDone(reply); waited++ {
		if waited == 100 {
			return nil, errors.New("its promise was still pending after 10 s of page time")
		}
		err := p.settle(ctx)
		if err == nil && !isDone(reply) {
			err = p.Advance(ctx, 100)
		}
		if err != nil {
			return nil, err
		}
	}
	var value json.RawMessage
	var probe *ProbeError
	err := p.value(ctx, reply, &value)
	if errors.As(err, &probe) {
		return nil, errors.New("it threw " + firstLine(probe.Detail))
	}
	if value == nil {
		value = json.RawMessage("null")
	}
	return value, err
}

// EvalInDocuments evaluates an expression in each document, the top one first, and gives use
// each value with the path of the document's frame. Page time stands still.
func (p *Page) EvalInDocuments(ctx context.Context, expression string, use func(frame string, value json.RawMessage)) error {
	return each(ctx, p, p.documents(), func(r *realm) *cdp.Reply { return r.evaluate(expression) },
		func(r *realm, value json.RawMessage) { use(p.pathOf(r.frame), value) })
}
