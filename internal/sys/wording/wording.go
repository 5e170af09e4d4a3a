// Package wording lets a library's errors, notes and advice name a setting or a command as data.
// The command line then shows a flag, an MCP tool its argument, and Go its option.
package wording

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
)

// Setting names a setting by its key in clonegate.yaml, or by its flag in camel case if it has no key.
type Setting string

// Is names the setting with a value, or with the items of a list.
func (s Setting) Is(values ...string) Term { return assigned{s, values} }

// Command names a command line, such as "clonegate dossier cases".
type Command string

// Term is an argument of Errorf or Terms.Sprintf, for a %v, that each front end spells its own way.
type Term interface{ in(Terms) string }

type assigned struct {
	Setting
	values []string
}

func (s Setting) in(t Terms) string { return assigned{s, nil}.in(t) }

func (a assigned) in(t Terms) string {
	if t.Setting == nil {
		return AsKey(string(a.Setting), a.values)
	}
	return t.Setting(string(a.Setting), a.values)
}

func (c Command) in(t Terms) string {
	if t.Command == nil {
		return "`" + string(c) + "`"
	}
	return t.Command(string(c))
}

// AsKey spells a setting as YAML does.
func AsKey(key string, values []string) string {
	switch len(values) {
	case 0:
		return key
	case 1:
		return key + ": " + values[0]
	}
	return key + ": [" + strings.Join(values, ", ") + "]"
}

// Terms are one front end's spellings. The zero value gives YAML keys and command lines.
type Terms struct {
	Setting func(key string, values []string) string
	Command func(line string) string
}

// Sprintf is fmt.Sprintf with each Term spelled, those inside errors too.
func (t Terms) Sprintf(format string, args ...any) string {
	spelled := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case Term:
			spelled[i] = arg.in(t)
		case error:
			spelled[i] = errors.New(t.Text(arg))
		default:
			spelled[i] = arg
		}
	}
	return fmt.Errorf(format, spelled...).Error()
}

// Error returns err with its message in these terms. errors.Is and errors.As still see through it.
func (t Terms) Error(err error) error {
	if _, named := errors.AsType[*Error](err); !named {
		return err
	}
	return &spelledError{t.Text(err), err}
}

// Text returns err's message in these terms. It relies on a wrapper's message holding that of each error that it wraps.
func (t Terms) Text(err error) string {
	var wrapped []error
	switch err := err.(type) { //nolint:errorlint // This walks the chain.
	case *Error:
		return t.Sprintf(err.format, err.args...)
	case *spelledError:
		return t.Text(err.cause)
	case interface{ Unwrap() error }:
		wrapped = append(wrapped, err.Unwrap())
	case interface{ Unwrap() []error }:
		wrapped = err.Unwrap()
	}
	text := err.Error()
	for _, inner := range wrapped {
		if inner != nil {
			text = strings.Replace(text, inner.Error(), t.Text(inner), 1)
		}
	}
	return text
}

type spelledError struct {
	text  string
	cause error
}

func (e *spelledError) Error() string { return e.text }
func (e *spelledError) Unwrap() error { return e.cause }

// Error keeps its arguments, so that a front end can spell the terms among them.
type Error struct {
	format string
	args   []any
}

// Errorf is fmt.Errorf for a message that names a Term. It wraps every error among args.
func Errorf(format string, args ...any) error { return &Error{format, args} }

func (e *Error) Error() string { return Terms{}.Sprintf(e.format, e.args...) }

// Unwrap returns the errors among the arguments.
func (e *Error) Unwrap() (wrapped []error) {
	for _, arg := range e.args {
		if err, ok := arg.(error); ok {
			wrapped = append(wrapped, err)
		}
	}
	return wrapped
}

type termsKey struct{}

// With returns a context in which notes are made in these terms.
func With(ctx context.Context, t Terms) context.Context {
	return context.WithValue(ctx, termsKey{}, t)
}

// From returns the terms of the front end that ctx came from.
func From(ctx context.Context) Terms {
	t, _ := ctx.Value(termsKey{}).(Terms)
	return t
}

// Writer tells a renderer whose terms to use.
type Writer struct {
	io.Writer
	Terms Terms
}

// Of returns the terms of w, if it is a Writer.
func Of(w io.Writer) Terms {
	writer, _ := w.(Writer)
	return writer.Terms
}
