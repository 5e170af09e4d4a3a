package eval

import (
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

func (m *Machine) function(s *scope, n *syntax.Node) *Object {
	return &Object{Node: n, scope: s, depth: len(m.conditions)}
}

func (m *Machine) arguments(s *scope, n *syntax.Node) *Call {
	call := &Call{Node: n}
	call.Args, call.ArgNodes = m.list(s, n.Arguments())
	return call
}

func (m *Machine) callExpression(s *scope, n *syntax.Node) Value {
	target := n.Field("function").Unwrap()
	var this, callee Value
	switch {
	case target.Is("import"):
		return each(m.eval(s, n.Field("arguments").Child(0)), func(specifier Value) Value {
			return m.namespaceOf(s.frame.module, specifier, n)
		})
	case target.Is("super"):
		call := m.arguments(s, n)
		if instance, ok := m.variable(s, "this", n).(*Object); ok {
			m.initialize(m.variable(s, "super", n), instance, call)
			m.Invoke(m.variable(s, afterSuper, n), call)
		}
		return nil
	case target.Field("object").Is("super"):
		this = m.variable(s, "this", n)
		callee = m.Get(m.Get(m.variable(s, "super", n), "prototype", n), m.memberKey(s, target), target)
	case target.Is("member_expression", "subscript_expression"):
		this = m.eval(s, target.Field("object"))
		callee = m.Get(this, m.memberKey(s, target), target)
	default:
		callee = m.eval(s, target)
	}
	call := m.arguments(s, n)
	call.This = this
	return m.Invoke(callee, call)
}

// Invoke calls a function.
func (m *Machine) Invoke(callee Value, call *Call) Value {
	return each(callee, func(callee Value) Value {
		o, _ := callee.(*Object)
		unknown, _ := callee.(*Unknown)
		switch {
		case o != nil && o.Native != nil:
			if m.spent(call.Node) {
				break
			}
			m.nesting++
			defer func() { m.nesting-- }()
			return o.Native(call)
		case o.IsFunction():
			return wrapping(m.apply(o, call, nil), o, call)
		case unknown != nil:
			return m.callUnknown(unknown, call)
		default:
			return m.callUnknown(&Unknown{}, call)
		}
		return &Unknown{Node: call.Node}
	})
}

// wrapping marks a function that callee has just made from another, as catchAsync(fn) does.
func wrapping(result Value, callee *Object, call *Call) Value {
	made, _ := result.(*Object)
	if inner := lastFunction(call.Args); made.IsFunction() && inner != nil && made != inner && made.Wraps == nil &&
		made.Node.File == callee.Node.File && made.Node.Start > callee.Node.Start && made.Node.End <= callee.Node.End {
		made.Wraps = inner
	}
	return result
}

func lastFunction(values []Value) *Object {
	for _, value := range slices.Backward(values) {
		if o, _ := value.(*Object); o.IsFunction() {
			return o
		} else if unknown, ok := value.(*Unknown); ok && unknown.Wraps.IsFunction() {
			return unknown.Wraps
		}
	}
	return nil
}

// apply runs a function's body. prepare, if given, sees its scope once the parameters are bound.
func (m *Machine) apply(fn *Object, call *Call, prepare func(*scope)) Value {
	n, active := fn.Node, 0
	for _, caller := range m.stack {
		if caller == n {
			active++
		}
	}
	// Recursion on unknown values would never reach its base case.
	if active >= maxRecursion || active > 0 && slices.ContainsFunc(call.Args, isUnknown) || active > 1 && len(m.conditions) > 1 {
		return &Unknown{Node: call.Node}
	}
	if m.calls[n]++; m.calls[n] > maxCallsOfOne || len(m.stack) >= maxCallDepth {
		return m.giveUp(n)
	}
	m.stack = append(m.stack, n)
	defer func() { m.stack = m.stack[:len(m.stack)-1] }()

	s := &scope{parent: fn.scope}
	s.frame = &frame{top: s, module: fn.scope.frame.module}
	args := slices.Concat(fn.bound, call.Args)
	if !n.Is("arrow_function") {
		this := call.This
		if fn.this != nil {
			this = fn.this
		}
		m.declare(s, "this", this)
		m.declare(s, "arguments", array(args...))
		if n.Is("function_expression") && n.Field("name") != nil {
			m.declare(s, n.Field("name").Text(), fn)
		}
	}
	for _, parameter := range n.Parameters() {
		var value Value
		switch pattern := parameter.Field("pattern"); {
		case pattern.Is("this"):
			continue
		case pattern.Is("rest_pattern"):
			value = array(args...)
		case len(args) > 0:
			value, args = args[0], args[1:]
		}
		m.bind(s, parameter, value, func(name *syntax.Node, value Value) { m.declare(s, name.Text(), value) })
	}
	if prepare != nil {
		prepare(s)
	}
	body := n.Field("body")
	if !body.Is("statement_block") {
		return m.eval(s, body)
	}
	if m.block(s, body.Children) != returned {
		s.frame.returns = append(s.frame.returns, nil)
	}
	// A generator is run to its end at once, and stands for the list of what it yields.
	if n.Token("*") != nil {
		return array(s.frame.yields...)
	}
	return join(s.frame.returns...)
}

// callUnknown stands in for code that we cannot see. It may call back, as db.connect(start) does.
func (m *Machine) callUnknown(callee *Unknown, call *Call) Value {
	if class, _ := call.Arg(0).(*Object); class.isClass() && slices.Contains([]string{"get", "resolve"}, callee.member) {
		return m.inject(class, call.Node)
	}
	result := &Unknown{Node: call.Node, Module: callee.Module, Wraps: lastFunction(call.Args), args: call.Args}
	result.fallback = fallbackOf(callee, call)
	if result.Wraps == nil && callee.Wraps.IsFunction() {
		result.Wraps = callee.Wraps
	}
	for _, arg := range call.Args {
		o, _ := arg.(*Object)
		if host := HostOf(arg); host != nil {
			result.Wraps = o
			m.OnEscape(call.Node, callee, host)
		} else if o.IsFunction() && runsAtStartUp(o.Node, callee.member) {
			m.maybe(nil, false, func() { m.InvokeBlind(o) })
		}
	}
	return result
}

// runsAtStartUp reports whether a function that is given to a dependency's method is a callback, and
// not a handler. In then((res) => ...) and (err, res) => ..., res is a result.
func runsAtStartUp(fn *syntax.Node, method string) bool {
	parameters := fn.Parameters()
	takesResult := method == "then" || len(parameters) == 2 && strings.HasPrefix(parameters[0].Text(), "err")
	return method != "catch" && (takesResult || !IsRequestHandler(fn))
}

// fallbackOf keeps the defaults of a schema for the environment, as in z.object({PREFIX: z.string().default("/api")}).
func fallbackOf(callee *Unknown, call *Call) Value {
	if !slices.Contains([]string{"zod", "zod/v4", "joi", "@hapi/joi", "yup", "envalid"}, callee.Module) {
		return nil
	}
	if value, ok := call.Arg(0).(string); ok && callee.member == "default" {
		return value
	}
	for _, arg := range call.Args {
		o, _ := arg.(*Object)
		switch {
		case o == nil:
		case slices.Contains([]string{"object", "keys", "cleanEnv"}, callee.member):
			return o
		case o.props["default"] != nil && callee.member == "str":
			return o.props["default"].value
		}
	}
	return callee.fallback
}

// InvokeBlind calls a function, or constructs a class, with arguments about which nothing is known.
func (m *Machine) InvokeBlind(v Value) Value {
	o, _ := v.(*Object)
	if o.isClass() {
		return m.inject(o, o.Node)
	} else if !o.IsFunction() {
		return nil
	}
	call := &Call{Node: o.Node, This: &Unknown{Node: o.Node}}
	for _, parameter := range o.Node.Parameters() {
		call.Args = append(call.Args, &Unknown{Node: parameter})
	}
	return m.apply(o, call, nil)
}

var requestParameter = regexp.MustCompile(`^_*(req|request|res|response)\b`)

// IsRequestHandler reports whether a function's parameters say that it runs for each request.
func IsRequestHandler(fn *syntax.Node) bool {
	return slices.ContainsFunc(fn.Parameters(), func(p *syntax.Node) bool {
		return requestParameter.Match(p.File.Source[p.Start:p.End])
	})
}

func (m *Machine) functionMember(fn *Object, name string) Value {
	switch name {
	case "prototype":
		prototype := m.object()
		fn.Set(name, prototype)
		return prototype
	case "name":
		if own := fn.Node.Field("name"); own != nil {
			return own.Text()
		}
		return &Unknown{Node: fn.Node}
	case "length":
		return &Unknown{Node: fn.Node}
	case "bind":
		return Func(func(c *Call) Value {
			bound := *fn
			if bound.this = c.Arg(0); len(c.Args) > 1 {
				bound.bound = slices.Concat(fn.bound, c.Args[1:])
			}
			return &bound
		})
	case "call":
		return Func(func(c *Call) Value {
			return m.Invoke(fn, &Call{Node: c.Node, This: c.Arg(0), Args: c.Args[min(1, len(c.Args)):]})
		})
	case "apply":
		return Func(func(c *Call) Value {
			return m.Invoke(fn, &Call{Node: c.Node, This: c.Arg(0), Args: elements(c.Arg(1), c.Node)})
		})
	}
	return nil
}

// promiseMember lets any value stand for a promise of itself.
func (m *Machine) promiseMember(v Value, name string) Value {
	switch name {
	case "then":
		return Func(func(c *Call) Value { return m.Invoke(c.Arg(0), &Call{Node: c.Node, Args: []Value{v}}) })
	case "catch":
		return Func(func(*Call) Value { return v })
	case "finally":
		return Func(func(c *Call) Value {
			m.InvokeBlind(c.Arg(0))
			return v
		})
	}
	return nil
}
