package eval

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/source"
	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

// virtualRoot is where evaluated code believes the repo to be.
const virtualRoot = "/repo"

type module struct {
	file  string
	scope *scope
	// common is CommonJS's module object. ES exports go on its exports object too.
	common, meta *Object
	isES         bool
}

// Load evaluates a file, once, and returns what require would give for it.
func (m *Machine) Load(file string) Value { return m.Get(m.load(file).common, "exports", nil) }

// Default returns what a default import of the file would give.
func (m *Machine) Default(file string) Value {
	return m.imported(m.Load(file), m.load(file).isES, "default", nil)
}

func (m *Machine) load(file string) *module {
	if known := m.modules[file]; known != nil {
		return known
	}
	exports := &Object{}
	mod := &module{file: file, common: (&Object{open: true}).Set("exports", exports)}
	m.modules[file] = mod
	if path.Ext(file) == ".json" {
		var data any
		if m.repo.ReadJSON(file, &data) == nil {
			mod.common.Set("exports", fromJSON(data))
			return mod
		}
	}
	var tree *syntax.File
	if syntax.Supports(file) || path.Ext(file) == "" {
		tree, _ = m.repo.Parse(file)
	}
	if tree == nil {
		mod.common.Set("exports", &Unknown{})
		return mod
	}

	// A module runs the same way whoever asks for it first.
	conditions, stack := m.conditions, m.stack
	m.conditions, m.stack = nil, nil
	defer func() { m.conditions, m.stack = conditions, stack }()

	s := &scope{exports: exports}
	s.frame, mod.scope = &frame{top: s, module: mod}, s
	full := path.Join(virtualRoot, file)
	mod.meta = (&Object{open: true}).Set("url", "file://"+full).Set("filename", full).Set("dirname", path.Dir(full))
	mod.meta.Set("meta", mod.meta)
	for name, value := range map[string]Value{
		"module": mod.common, "exports": exports, "this": exports, "require": m.require(mod),
		"__filename": full, "__dirname": path.Dir(full),
	} {
		m.declare(s, name, value)
	}
	mod.isES = slices.ContainsFunc(tree.Root.Children, func(n *syntax.Node) bool { return n.Is("export_statement") && n.Token("=") == nil })
	for _, statement := range tree.Root.Children {
		if statement.Is("import_statement") {
			m.importStatement(s, statement)
		}
	}
	m.block(s, tree.Root.Children)
	return mod
}

func fromJSON(data any) Value {
	switch data := data.(type) {
	case nil:
		return Null{}
	case []any:
		list := array()
		for _, item := range data {
			list.Items = append(list.Items, fromJSON(item))
		}
		return list
	case map[string]any:
		o := &Object{}
		for _, key := range slices.Sorted(maps.Keys(data)) {
			o.Set(key, fromJSON(data[key]))
		}
		return o
	}
	return data
}

func (m *Machine) require(from *module) *Object {
	require := Func(func(c *Call) Value {
		return each(c.Arg(0), func(specifier Value) Value {
			exports, _ := m.exportsOf(from, specifier, c.Node)
			return exports
		})
	})
	require.open = true
	return require.Set("resolve", Func(func(c *Call) Value { return c.Arg(0) }))
}

// inRepo turns a path as evaluated code sees it into one from the repo's root.
func inRepo(name string) string {
	if name = strings.TrimPrefix(name, "file://"); !path.IsAbs(name) {
		return path.Clean(name)
	}
	if rest, ok := strings.CutPrefix(path.Clean(name)+"/", virtualRoot+"/"); ok {
		return path.Clean(rest)
	}
	return ".."
}

func (m *Machine) resolve(from *module, specifier string) (string, bool) {
	if strings.HasPrefix(specifier, "/") || strings.HasPrefix(specifier, "file://") {
		return m.repo.ResolvePath(inRepo(specifier), path.Ext(from.file))
	}
	return m.repo.Resolve(from.file, specifier)
}

func (m *Machine) exportsOf(from *module, specifier Value, at *syntax.Node) (exports Value, isES bool) {
	name, ok := specifier.(string)
	if !ok {
		return &Unknown{Node: at}, false
	}
	if modelled := m.Dependencies[strings.TrimPrefix(name, "node:")]; modelled != nil {
		return modelled, false
	}
	if file, ok := m.resolve(from, name); ok {
		return m.Load(file), m.load(file).isES
	}
	if source.IsRelative(name) || path.IsAbs(name) || strings.HasPrefix(name, "@/") || strings.HasPrefix(name, "~/") {
		return &Unknown{Node: at}, false
	}
	return &Unknown{Node: at, Module: name}, false
}

func (m *Machine) imported(exports Value, isES bool, name string, at *syntax.Node) Value {
	if o, _ := exports.(*Object); name == "default" && !isES && (o == nil || o.props["default"] == nil) {
		return exports
	}
	return m.Get(exports, name, at)
}

// namespaceOf is what import() gives.
func (m *Machine) namespaceOf(from *module, specifier Value, at *syntax.Node) Value {
	exports, isES := m.exportsOf(from, specifier, at)
	if o, ok := exports.(*Object); ok && !isES {
		return (&Object{proto: o, Native: o.Native}).Set("default", m.imported(exports, isES, "default", at))
	}
	return exports
}

// link returns a slot that reads one export, or all for "*", of the module that statement names.
func (m *Machine) link(s *scope, statement *syntax.Node, name string) *slot {
	specifier, _ := statement.Specifier()
	var exports Value
	var isES bool
	return &slot{lazy: func() Value {
		if exports == nil {
			exports, isES = m.exportsOf(s.frame.module, specifier, statement)
		}
		if name == "*" {
			return exports
		}
		return m.imported(exports, isES, name, statement)
	}}
}

func (m *Machine) loadForEffects(s *scope, statement *syntax.Node) {
	specifier, _ := statement.Specifier()
	bare := statement.Is("import_statement") && statement.First("import_clause") == nil
	if file, ok := m.resolve(s.frame.module, specifier); ok && statement.Token("type") == nil && (bare || m.Eager(file)) {
		m.load(file)
	}
}

func localName(specifier *syntax.Node) string {
	if alias := specifier.Field("alias"); alias != nil {
		return alias.Key()
	}
	return specifier.Field("name").Key()
}

func (m *Machine) importStatement(s *scope, n *syntax.Node) {
	if clause := n.First("import_require_clause"); clause != nil {
		s.vars[clause.Child(0).Text()] = m.link(s, n, "*")
	}
	for _, part := range n.First("import_clause").Items() {
		switch part.Type {
		case "identifier":
			s.vars[part.Text()] = m.link(s, n, "default")
		case "namespace_import":
			s.vars[part.Child(0).Text()] = m.link(s, n, "*")
		case "named_imports":
			for _, specifier := range part.Children {
				s.vars[localName(specifier)] = m.link(s, n, specifier.Field("name").Key())
			}
		}
	}
	m.loadForEffects(s, n)
}

func (m *Machine) export(s *scope, n *syntax.Node) {
	if s.exports == nil || n.Token("type") != nil {
		return
	}
	local := func(name *syntax.Node) *slot {
		return &slot{lazy: func() Value { return m.variable(s, name.Key(), name) }}
	}
	_, reexports := n.Specifier()
	if reexports {
		m.loadForEffects(s, n)
	}
	switch declaration := n.Field("declaration"); {
	case declaration != nil:
		m.run(s, declaration)
		for _, name := range DeclaredNames(declaration) {
			if n.Token("default") != nil {
				s.exports.define("default", local(name))
			} else {
				s.exports.define(name.Text(), local(name))
			}
		}
	case n.Token("default") != nil:
		s.exports.Set("default", m.eval(s, n.Field("value")))
	case n.Token("=") != nil:
		s.frame.module.common.Set("exports", m.eval(s, n.Child(0)))
	case n.First("export_clause") != nil:
		for _, specifier := range n.First("export_clause").Children {
			if name := specifier.Field("name"); reexports {
				s.exports.define(localName(specifier), m.link(s, n, name.Key()))
			} else {
				s.exports.define(localName(specifier), local(name))
			}
		}
	case n.First("namespace_export") != nil:
		s.exports.define(n.First("namespace_export").Child(0).Key(), m.link(s, n, "*"))
	case reexports:
		all, ok := m.read(m.link(s, n, "*"), nil).(*Object)
		if s.exports.open = s.exports.open || !ok || all.open; !ok {
			return
		}
		for _, key := range all.keys {
			if key != "default" && s.exports.props[key] == nil {
				s.exports.define(key, all.props[key])
			}
		}
	}
}

// DeclaredNames returns the names of the values that a declaration makes.
func DeclaredNames(declaration *syntax.Node) []*syntax.Node {
	if declaration.Is("interface_declaration", "type_alias_declaration", "function_signature") {
		return nil
	}
	if name := declaration.Field("name"); name != nil {
		return []*syntax.Node{name}
	}
	var names []*syntax.Node
	for _, declarator := range declaration.Items() {
		declarator.Field("name").Walk(func(n *syntax.Node) bool {
			if n.Role != "right" && n.Is("identifier", "shorthand_property_identifier_pattern") {
				names = append(names, n)
			}
			return n.Role != "right" && n.Role != "key"
		})
	}
	return names
}
