package cdp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	protocol "github.com/chromedp/cdproto/cdp"
)

// Call is a command that has been sent.
type Call struct {
	session *Session
	method  string
	done    chan struct{}
	result  json.RawMessage
	err     error
}

// Done is closed when the answer is in.
func (c *Call) Done() <-chan struct{} { return c.done }

// Err waits for the answer, and returns only whether the command failed.
func (c *Call) Err(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-c.done:
		return c.err
	}
}

func (c *Call) finish(result json.RawMessage, err error) {
	c.result, c.err = result, err
	close(c.done)
}

// Reply is a Call whose answer is an R.
type Reply[R any] struct {
	*Call
	read func(json.RawMessage) (R, error)
}

// Wait returns the answer.
func (r Reply[R]) Wait(ctx context.Context) (result R, err error) {
	if err := r.Err(ctx); err != nil {
		return result, err
	}
	return r.read(r.result)
}

// Send starts a command without waiting. A session runs its commands in the order sent.
func Send[P, R any](s *Session, command protocol.Command[P, R], params P) Reply[R] {
	return Reply[R]{s.post(command.Method, params), func(raw json.RawMessage) (R, error) {
		result, err := decode[R](raw)
		if err != nil {
			err = fmt.Errorf("reading the answer to %s: %w", command.Method, err)
		}
		return result, err
	}}
}

// then gives a reply another form.
func then[A, B any](reply Reply[A], convert func(A) (B, error)) Reply[B] {
	return Reply[B]{reply.Call, func(raw json.RawMessage) (converted B, err error) {
		result, err := reply.read(raw)
		if err != nil {
			return converted, err
		}
		return convert(result)
	}}
}

// decode passes over what a newer browser adds or gives another type. Unlike cdproto's own decoder, it also takes half a surrogate pair.
func decode[T any](raw json.RawMessage) (value T, err error) {
	err = json.Unmarshal(raw, &value)
	if _, retyped := errors.AsType[*json.UnmarshalTypeError](err); retyped {
		return value, nil
	}
	return value, err
}

// Refused reports whether err is the browser's refusal of a command.
func Refused(err error) bool {
	_, refused := errors.AsType[*Error](err)
	return refused
}

var none protocol.Empty
