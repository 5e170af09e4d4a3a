package mcp

import (
	"context"
	"fmt"
	"time"

	"github.com/clonegate/clonegate/cmd/internal/tools"
)

const (
	// mostCalls bounds the calls in hand, running or waiting. It is below mcp-go's 100 stdio workers,
	// so one is always free and the reading of pings and cancellations never stalls.
	mostCalls = 96
	// lightCalls have their own turns, so that they never wait behind a browser.
	lightCalls = 16
)

// admission bounds how many calls run, and how many wait.
type admission struct {
	inHand, heavy, light chan struct{}
}

func newAdmission(maxHeavy int) *admission {
	return &admission{inHand: make(chan struct{}, mostCalls), heavy: make(chan struct{}, maxHeavy), light: make(chan struct{}, lightCalls)}
}

// awaitIdle returns once no call is in hand, or after limit. It pauses first, for a call that was read but has not entered yet.
func (a *admission) awaitIdle(limit time.Duration) {
	for deadline := time.Now().Add(limit); time.Now().Before(deadline); {
		if time.Sleep(50 * time.Millisecond); len(a.inHand) == 0 {
			return
		}
	}
}

// ticket is one call's place.
type ticket struct {
	*admission
	turn chan struct{}
}

func (a *admission) enter() (*ticket, error) {
	select {
	case a.inHand <- struct{}{}:
		return &ticket{admission: a}, nil
	default:
		return nil, &tools.Refusal{Reason: fmt.Sprintf("the server has %d calls in hand", mostCalls), Fix: "try again when some have ended"}
	}
}

// await takes a turn, unless the call has one. It calls waiting if none is free.
func (t *ticket) await(ctx context.Context, heavy bool, waiting func()) error {
	if t.turn != nil {
		return nil
	}
	turns := t.light
	if heavy {
		turns = t.heavy
	}
	select {
	case turns <- struct{}{}:
	default:
		waiting()
		select {
		case turns <- struct{}{}:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	t.turn = turns
	return ctx.Err()
}

func (t *ticket) leave() {
	if t.turn != nil {
		<-t.turn
	}
	<-t.inHand
}
