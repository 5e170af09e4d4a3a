package drive

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/evidence"
)

// realm is a document or a worker: something with a clock of its own.
type realm struct {
	cdp.Realm
	// frame is nil for a worker.
	frame   *frame
	ordinal int
	// refresh is the Refresh header that a document came with.
	refresh string

	// These belong to the driving goroutine.
	begun   bool
	drawn   bool
	status  status
	builder evidence.Builder
}

// post starts a method of the handle that main.js exports.
func (r *realm) post(method string, args ...any) cdp.Evaluation {
	return r.Evaluate(callText(method, args...))
}

func callText(method string, args ...any) string {
	encoded, _ := json.Marshal(append([]any{}, args...))
	return fmt.Sprintf("__clonegate.%s(%s)", method, encoded[1:len(encoded)-1])
}

func (r *realm) order() int {
	if r.frame == nil {
		return 1<<30 + r.ordinal
	}
	return r.frame.target.ID
}

// liveRealms returns the documents in the order of their frames' creation, and then the workers.
func (t *targets) liveRealms() []*realm {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.SortedStableFunc(slices.Values(t.realms), func(a, b *realm) int { return a.order() - b.order() })
}

func (t *targets) documents() []*realm {
	return slices.DeleteFunc(t.liveRealms(), func(r *realm) bool { return r.frame == nil })
}

// readable leaves out the browser's own error pages, which name the address and the error.
func (t *targets) readable() []*realm {
	documents := t.documents()
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.DeleteFunc(documents, func(r *realm) bool { return r.frame.failed })
}

// top returns the top document, or nil if there is none.
func (t *targets) top() *realm { return t.documentAt("") }

func (t *targets) documentAt(path string) *realm {
	for _, r := range t.documents() {
		if t.pathOf(r.frame) == path {
			return r
		}
	}
	return nil
}

func (t *targets) hasNewRealm() bool {
	return slices.ContainsFunc(t.liveRealms(), func(r *realm) bool { return !r.begun })
}

// drop forgets the realms that are gone. t.mu is held.
func (t *targets) drop(gone func(*realm) bool) { t.realms = slices.DeleteFunc(t.realms, gone) }

// each starts an evaluation in realms at once, and hands each answer to use. A realm that has gone is passed over.
func each[T any](ctx context.Context, t *targets, realms []*realm, post func(*realm) cdp.Evaluation, use func(*realm, T)) error {
	replies := make([]cdp.Evaluation, len(realms))
	for i, r := range realms {
		replies[i] = post(r)
	}
	for i, r := range realms {
		var result T
		err := t.value(ctx, replies[i], &result)
		if t.survives(r, err) {
			continue
		}
		if err != nil {
			return err
		}
		use(r, result)
	}
	return nil
}

// tell is each for a method whose answer does not matter.
func (t *targets) tell(ctx context.Context, realms []*realm, method string) error {
	return each(ctx, t, realms, func(r *realm) cdp.Evaluation { return r.post(method) }, func(*realm, any) {})
}

// survives reports whether err only means that r can no longer be driven, and forgets r if so.
func (t *targets) survives(r *realm, err error) bool {
	var probe *ProbeError
	if !errors.Is(err, errGone) && (r.frame != nil || !errors.Is(err, ErrHung) && !errors.As(err, &probe)) {
		return false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.drop(func(other *realm) bool { return other == r })
	return true
}
