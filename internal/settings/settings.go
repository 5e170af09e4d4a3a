// Package settings is the one table of settings. The command line, clonegate.yaml, the MCP tools and the Go options all read it.
// docs/development.md shows how to add one.
package settings

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/sys/wording"
	"github.com/clonegate/clonegate/internal/sys/yamlfile"
)

// Command is a set of commands. Each stands for its MCP tool and its Go function too.
type Command uint

// The commands.
const (
	Capture Command = 1 << iota
	Gate
	Record
	Check
	Accept
	Audit
	Crawl
)

// Form is a set of the ways to give a setting, beside its Go option.
type Form uint

// The forms.
const (
	AsFlag Form = 1 << iota
	AsKey
	AsArgument
)

// Setting is a row of the table.
type Setting struct {
	// Key is its key in clonegate.yaml. Flag, Argument and Go are spelled from it, unless they are given.
	Key, Flag, Argument, Go string
	// For are the commands that take it, and As are its forms: AsFlag and AsKey, unless they are given.
	For Command
	As  Form
	// Help is one clause. A word in backticks stands for the value after a flag.
	Help string
	// Default is written as a flag's value is. DefaultFor has those of the commands that differ.
	Default    string
	DefaultFor map[Command]string
	// Off, if set, is the help of a second flag, --no-FLAG.
	Off string
	// Adds makes a list's later values join its earlier ones, where they would replace them.
	Adds bool
	// RunsCode marks a command line, which an MCP server runs only if its operator permits that.
	RunsCode bool

	Shape
	name
	// Read gives v a value from a file or a flag, and ReadArgument one from a tool. What is wrong with it is left in from.Err.
	Read, ReadArgument func(v *Values, from yamlfile.Value)

	check func(*Values) error
	fill  func(*Values, Command)
	paths func(*Values) []string
}

// name lets a Setting stand in a message, as wording.Errorf("raise %v", settings.MaxTime).
type name = wording.Setting

// Describe returns the help with the default.
func (s *Setting) Describe(command Command) string {
	if text := s.defaultOf(command); text != "" {
		return s.Help + " (default " + text + ")"
	}
	return s.Help
}

func (s *Setting) defaultOf(command Command) string { return cmp.Or(s.DefaultFor[command], s.Default) }

// Typed is a Setting that holds a T.
type Typed[T any] struct {
	*Setting
	kind  kind[T]
	field func(*Values) *T
}

var table []*Setting

// In returns the settings that command takes in this form, in the table's order.
func In(command Command, form Form) []*Setting {
	return slices.DeleteFunc(slices.Clone(table), func(s *Setting) bool { return s.For&command == 0 || s.As&form == 0 })
}

func add[T any](s Setting, k kind[T], field func(*Values) *T) Typed[T] {
	t := Typed[T]{&s, k, field}
	s.name, s.Shape, s.As = wording.Setting(s.Key), k.Shape, cmp.Or(s.As, AsFlag|AsKey)
	s.Flag, s.Argument, s.Go = cmp.Or(s.Flag, kebab(s.Key)), cmp.Or(s.Argument, s.Key), cmp.Or(s.Go, upperFirst(s.Key))
	s.Read, s.ReadArgument = t.reader(k.read), t.reader(k.read)
	if k.readArgument != nil {
		s.ReadArgument = t.reader(k.readArgument)
	}
	s.check = func(v *Values) (err error) {
		if !isZero(*field(v)) {
			*field(v), err = t.checked(*field(v))
		}
		return err
	}
	s.fill = func(v *Values, command Command) {
		if text := s.defaultOf(command); text != "" && isZero(*field(v)) {
			*field(v) = k.read(yamlfile.Of(t, text))
		}
	}
	s.paths = func(v *Values) []string {
		if k.paths == nil || isZero(*field(v)) {
			return nil
		}
		return k.paths(*field(v))
	}
	table = append(table, &s)
	return t
}

// To is the setting's Go option. It refuses an empty value, with which a check would run as if the option had not been given.
func (t Typed[T]) To(value T) Option {
	given := reflect.ValueOf(value)
	if given.Kind() == reflect.String && strings.TrimSpace(given.String()) == "" || given.Kind() == reflect.Slice && given.Len() == 0 && !t.Adds {
		return t.refuse(wording.Errorf("%v is empty; give it a value, or leave it out", t))
	}
	value, err := t.checked(value)
	if err != nil {
		return t.refuse(err)
	}
	return t.assign(value)
}

// refuse is remembered as an assignment is, so that Values.For passes it on.
func (t Typed[T]) refuse(err error) Option {
	return func(v *Values) {
		v.Refuse(err)
		v.given = append(slices.Clip(v.given), assignment{t.Setting, t.refuse(err)})
	}
}

func (t Typed[T]) reader(read func(yamlfile.Value) T) func(*Values, yamlfile.Value) {
	return func(v *Values, from yamlfile.Value) {
		var value T
		if t.kind.amend != nil {
			value = t.kind.amend(from, *t.field(v))
		} else {
			value = read(from)
		}
		value, err := t.checked(value)
		from.Check(err)
		t.assign(value)(v)
	}
}

func (t Typed[T]) checked(value T) (T, error) {
	if t.kind.check == nil {
		return value, nil
	}
	return t.kind.check(t, value)
}

func (t Typed[T]) assign(value T) Option {
	return func(v *Values) {
		field := t.field(v)
		if t.Adds {
			earlier := reflect.ValueOf(*field)
			*field = reflect.AppendSlice(earlier.Slice3(0, earlier.Len(), earlier.Len()), reflect.ValueOf(value)).Interface().(T)
		} else {
			*field = value
		}
		v.given = append(slices.Clip(v.given), assignment{t.Setting, t.assign(value)})
	}
}

func isZero(value any) bool { return value == nil || reflect.ValueOf(value).IsZero() }
