// Package eval works out what an app's start-up code would build, without running it.
//
// It walks syntax trees with partly known values. Constants, tables, loops, functions, classes and
// modules behave as in JavaScript; dependencies and the environment are Unknown; and where a
// condition cannot be decided, both sides are taken. It has no access to anything but the repo's
// listed files, and its work is bounded.
package eval

import (
	"context"
	"slices"

	"github.com/clonegate/clonegate/dossier/internal/source"
	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

// The bounds on the work done for one repo.
const (
	maxSteps       = 20_000_000
	maxCallDepth   = 64
	maxNesting     = 20_000
	maxRecursion   = 8
	maxCallsOfOne  = 20_000
	maxIterations  = 2_000
	maxItems       = 20_000
	maxStringBytes = 16 << 10
)

// Machine evaluates the modules of one repo. It is for one goroutine.
type Machine struct {
	// Dependencies models the packages that matter to the caller, by name.
	Dependencies map[string]Value
	// Eager reports whether importing a file may have effects that matter. Other files are read on first use.
	Eager func(file string) bool
	// OnEscape is told when a host object is handed to code that cannot be followed.
	OnEscape func(call *syntax.Node, callee *Unknown, host any)

	ctx     context.Context
	repo    *source.Repo
	modules map[string]*module
	globals *Object

	conditions []condition
	stack      []*syntax.Node
	calls      map[*syntax.Node]int
	factories  map[*syntax.Node]bool
	instances  map[*Object]Value
	references map[*Object][]*Object
	steps      int
	nesting    int
	cutShort   *syntax.Node
}

type condition struct {
	test    *syntax.Node
	negated bool
}

// New returns a machine that has evaluated nothing yet.
func New(ctx context.Context, repo *source.Repo) *Machine {
	m := &Machine{
		ctx: ctx, repo: repo, modules: map[string]*module{}, calls: map[*syntax.Node]int{}, factories: map[*syntax.Node]bool{},
		instances: map[*Object]Value{}, references: map[*Object][]*Object{},
		Eager: func(string) bool { return false }, OnEscape: func(*syntax.Node, *Unknown, any) {},
	}
	m.globals = m.newGlobals()
	m.Dependencies = m.nodeModules()
	return m
}

// CutShort returns the place at which a bound first ended some of the work, or nil.
func (m *Machine) CutShort() *syntax.Node { return m.cutShort }

// MarkFactory says that the running function makes the app, so its options count as feature flags.
func (m *Machine) MarkFactory() {
	if len(m.stack) > 0 {
		m.factories[m.stack[len(m.stack)-1]] = true
	}
}

func (m *Machine) giveUp(at *syntax.Node) *Unknown {
	if m.cutShort == nil {
		m.cutShort = at
	}
	return &Unknown{Node: at}
}

func (m *Machine) spent(at *syntax.Node) bool {
	if m.steps++; m.steps%4096 == 0 && m.ctx.Err() != nil {
		m.steps = maxSteps
	}
	if m.steps < maxSteps && m.nesting < maxNesting {
		return false
	}
	m.giveUp(at)
	return true
}

// Conditions returns the source of the undecided tests under which the current code runs.
func (m *Machine) Conditions() []string {
	var tests []string
	for _, c := range m.conditions {
		if c.test != nil && c.negated {
			tests = append(tests, "!("+c.test.Unwrap().Text()+")")
		} else if c.test != nil {
			tests = append(tests, c.test.Unwrap().Text())
		}
	}
	return slices.Compact(tests)
}

// maybe runs code that the app may or may not run.
func (m *Machine) maybe(test *syntax.Node, negated bool, run func()) {
	m.conditions = append(m.conditions, condition{test, negated})
	run()
	m.conditions = m.conditions[:len(m.conditions)-1]
}

func (m *Machine) object() *Object { return &Object{depth: len(m.conditions)} }

type scope struct {
	parent *scope
	vars   map[string]*slot
	frame  *frame
	// exports receives what an export statement declares.
	exports *Object
}

// frame is one run of a function or a module.
type frame struct {
	top     *scope
	module  *module
	returns []Value
	yields  []Value
}

func (s *scope) child() *scope { return &scope{parent: s, frame: s.frame} }

func (s *scope) find(name string) (*slot, *scope) {
	for ; s != nil; s = s.parent {
		if found := s.vars[name]; found != nil {
			return found, s
		}
	}
	return nil, nil
}

// declare gives name a value in s, keeping the slot that hoisting or an export made for it.
func (m *Machine) declare(s *scope, name string, value Value) *slot {
	if s.vars == nil {
		s.vars = map[string]*slot{}
	}
	if s.vars[name] == nil {
		s.vars[name] = &slot{}
	}
	*s.vars[name] = slot{value: value, depth: len(m.conditions)}
	return s.vars[name]
}

func (m *Machine) read(s *slot, this Value) Value {
	if s.getter != nil {
		return m.Invoke(s.getter, &Call{Node: s.getter.Node, This: this})
	}
	if lazy := s.lazy; lazy != nil {
		s.lazy = nil // a cycle of re-exports ends here
		defer func() { s.lazy = lazy }()
		return lazy()
	}
	return s.value
}

// write keeps the old value as an option when the assignment may not happen.
func (m *Machine) write(s *slot, value Value) {
	if len(m.conditions) > s.depth {
		value = join(s.value, value)
	}
	s.value, s.lazy, s.getter = value, nil, nil
}

func (m *Machine) variable(s *scope, name string, at *syntax.Node) Value {
	if found, _ := s.find(name); found != nil {
		return m.read(found, nil)
	}
	return m.Get(m.globals, name, at)
}
