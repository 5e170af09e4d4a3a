package drive

import (
	"context"
	"fmt"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/explore"
)

// BudgetError means that one of a capture's budgets ran out.
type BudgetError struct{ Budget string }

func (e *BudgetError) Error() string { return fmt.Sprintf("the %s budget ran out", e.Budget) }

// budget counts what a journey has spent.
type budget struct {
	*tab
	log *eventLog

	limits, spent archive.Budgets
	started       time.Time
	interacting   bool
}

func over(spent, limit int64) bool { return limit > 0 && spent > limit }

// beginStep gives the interaction the time budget afresh, so that a long sweep does not starve it.
func (b *budget) beginStep(action archive.Action) {
	if !b.interacting && !action.Scripted && explore.Operates(action.Do) {
		b.interacting, b.started = true, time.Now()
	}
}

// excuse leaves out the time since a moment, which went on waiting for other pages.
func (b *budget) excuse(since time.Time) { b.started = b.started.Add(time.Since(since)) }

func (b *budget) spendHeight(offset int64) error {
	if over(offset, b.limits.Height) {
		return &BudgetError{"height"}
	}
	b.spent.Height = max(b.spent.Height, offset)
	return nil
}

// interrupted returns the reason, if there is one, why the drive cannot go on.
func (b *budget) interrupted(ctx context.Context) error {
	b.mu.Lock()
	crashed := b.crashed
	b.spent.Events = b.log.events + int64(b.config.Proxy.HeldCount())
	b.mu.Unlock()
	b.spent.WallMs = max(b.spent.WallMs, time.Since(b.started).Milliseconds())
	bytes, overBytes := b.config.Proxy.Bytes()
	b.spent.Bytes = bytes
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case !b.config.Browser.Alive():
		return cdp.ErrClosed
	case crashed:
		return ErrCrashed
	case overBytes:
		return &BudgetError{"bytes"}
	case over(b.spent.Events, b.limits.Events):
		return &BudgetError{"events"}
	case over(b.spent.Nodes, b.limits.Nodes):
		return &BudgetError{"nodes"}
	case over(b.spent.WallMs, b.limits.WallMs):
		return &BudgetError{"time"}
	}
	return nil
}
