package tools

import (
	"context"
	"slices"
)

// Needs is what a call would touch.
type Needs struct {
	// Paths are the files and folders that it reads or writes, derived ones included. Some may not exist yet.
	Paths []string
	// PrivateNetwork is set when the call asks to reach private addresses.
	PrivateNetwork bool
	// RunsCode is set when the call runs a repo's code.
	RunsCode bool
	// Browser is set when the call opens pages.
	Browser bool
}

type guardKey struct{}

// WithGuard returns a context in which a tool runs only if guard returns nil for what it needs.
func WithGuard(ctx context.Context, guard func(Needs) error) context.Context {
	return context.WithValue(ctx, guardKey{}, guard)
}

func permit(ctx context.Context, needs Needs) error {
	if guard, ok := ctx.Value(guardKey{}).(func(Needs) error); ok {
		return guard(needs)
	}
	return nil
}

// Question asks the person to pick one of Choices.
type Question struct {
	// Key names what is asked about, and stays the same when the call is repeated.
	Key     string
	Message string
	Choices []string
	// WantsNote is set when the person may add words of their own.
	WantsNote bool
}

// Answer is the person's reply. Choice is empty when they declined.
type Answer struct {
	Choice, Note string
}

// Asker puts a question to the person: on a terminal, or by MCP elicitation.
type Asker func(context.Context, Question) (Answer, error)

type askerKey struct{}

// WithAsker returns a context in which interactive tools reach the person through asker.
func WithAsker(ctx context.Context, asker Asker) context.Context {
	return context.WithValue(ctx, askerKey{}, asker)
}

// ask returns false unless a person picked one of the choices, so that nothing is decided for them.
func ask(ctx context.Context, question Question) (Answer, bool) {
	asker, ok := ctx.Value(askerKey{}).(Asker)
	if !ok {
		return Answer{}, false
	}
	answer, err := asker(ctx, question)
	return answer, err == nil && slices.Contains(question.Choices, answer.Choice)
}
