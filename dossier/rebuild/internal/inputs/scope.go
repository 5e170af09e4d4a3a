package inputs

import (
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

// scope is one call's variables.
type scope struct {
	names    object
	outer    *scope
	returned value
}

func (s *scope) holder(name string) *scope {
	for ; s != nil; s = s.outer {
		if _, ok := s.names[name]; ok {
			return s
		}
	}
	return nil
}

// lookup finds a name among the calls' variables, and else among the declarations around its use.
func (r *reader) lookup(name string, at *syntax.Node, in *scope) value {
	if holder := in.holder(name); holder != nil {
		return holder.names[name]
	}
	for block := at.Parent; block != nil; block = block.Parent {
		if block.Is("program", "statement_block") {
			if found, ok := r.declaredIn(block, name, in); ok {
				return found
			}
		}
	}
	return &library{module: name}
}

func (r *reader) declaredIn(block *syntax.Node, name string, in *scope) (value, bool) {
	for _, statement := range block.Children {
		if declaration := statement.Field("declaration"); declaration != nil {
			statement = declaration
		}
		switch {
		case statement.Is("import_statement"):
			if imported, ok := r.imported(statement, name); ok {
				return imported, true
			}
		case statement.Is("lexical_declaration", "variable_declaration"):
			for _, declarator := range statement.Children {
				if binds(declarator.Field("name"), name) {
					return r.once(declarator, func(own *scope) {
						r.bind(declarator.Field("name"), r.eval(declarator.Field("value"), nil), own)
					})[name], true
				}
			}
		case statement.Field("name").Text() != name:
		case statement.IsFunction():
			return &closure{statement, in}, true
		case statement.Is("class_declaration", "abstract_class_declaration", "enum_declaration"):
			return r.once(statement, func(own *scope) { own.names[name] = r.eval(statement, nil) })[name], true
		}
	}
	return nil, false
}

// once evaluates a declaration on first use. One that refers to itself finds nothing.
func (r *reader) once(declaration *syntax.Node, evaluate func(*scope)) object {
	if r.declared[declaration] == nil {
		r.declared[declaration] = &scope{names: object{}}
		if !declaration.Is("class_declaration") && !declaration.Field("value").Is("object") {
			r.reach(declaration)
		}
		evaluate(r.declared[declaration])
	}
	return r.declared[declaration].names
}

func binds(pattern *syntax.Node, name string) bool {
	if pattern.Is("identifier", "shorthand_property_identifier_pattern") {
		return pattern.Text() == name
	}
	return slices.ContainsFunc(pattern.Items(), func(child *syntax.Node) bool { return child.Role != "right" && binds(child, name) })
}

func (r *reader) bind(pattern *syntax.Node, v value, in *scope) {
	switch {
	case pattern.Is("identifier", "shorthand_property_identifier_pattern"):
		in.names[pattern.Text()] = v
	case pattern.Is("required_parameter", "optional_parameter"):
		if fallback := pattern.Field("value"); fallback != nil {
			v = r.withDefault(v, r.eval(fallback, in))
		}
		r.applyType(pattern.Field("type"), v)
		r.bind(pattern.Field("pattern"), v, in)
	case pattern.Is("assignment_pattern", "object_assignment_pattern"):
		r.bind(pattern.Field("left"), r.withDefault(v, r.eval(pattern.Field("right"), in)), in)
	case pattern.Is("rest_pattern"):
		r.bind(pattern.Child(0), v, in)
	case pattern.Is("object_pattern"):
		for _, property := range pattern.Children {
			switch property.Type {
			case "pair_pattern":
				r.bind(property.Field("value"), r.member(v, property.Field("key").Key()), in)
			case "object_assignment_pattern":
				r.bind(property, r.member(v, property.Field("left").Text()), in)
			case "rest_pattern":
				r.bind(property, v, in)
			default:
				r.bind(property, r.member(v, property.Text()), in)
			}
		}
	case pattern.Is("array_pattern"):
		items, isList := v.(list)
		for i, element := range pattern.Children {
			if isList {
				r.bind(element, arg(items, i), in)
			} else {
				r.bind(element, v, in)
			}
		}
	}
}

func (r *reader) withDefault(v, fallback value) value {
	defaultTo(v, fallback)
	if _, ok := as[input](v); ok {
		return v
	}
	if _, ok := as[string](v); ok {
		return v
	}
	return either(v, fallback)
}

// applyType takes a field's kind, or an object's fields, from a type that is written out or declared in the file.
func (r *reader) applyType(annotation *syntax.Node, v value) {
	in, ok := as[input](v)
	if !ok || annotation == nil || len(in.Path) > 3 {
		return
	}
	switch annotation.Type {
	case "type_annotation", "parenthesized_type":
		r.applyType(annotation.Child(0), in)
	case "predefined_type":
		if kind := annotation.Text(); in.Place == Body && slices.Contains([]string{"string", "number", "boolean"}, kind) {
			guess(in, kind)
		}
	case "array_type":
		guess(in, "array")
	case "object_type", "interface_body":
		for _, property := range annotation.Children {
			if property.Is("property_signature") {
				r.applyType(property.Field("type"), input{Field: in.Child(property.Field("name").Key())})
			}
		}
	case "type_identifier":
		annotation.File.Root.Walk(func(node *syntax.Node) bool {
			if node.Is("interface_declaration", "type_alias_declaration") && node.Field("name").Text() == annotation.Text() {
				r.applyType(node.First("object_type", "interface_body"), in)
			}
			return node.Is("program", "export_statement")
		})
	}
}

func (r *reader) load(from *syntax.Node, specifier string) value {
	name, ok := r.repo.Resolve(from.File.Path, specifier)
	if !ok {
		return &library{module: specifier}
	}
	if file, err := r.repo.Parse(name); err == nil {
		return module{file}
	}
	return nil
}

func (r *reader) imported(statement *syntax.Node, name string) (value, bool) {
	specifier, _ := statement.Specifier()
	for _, clause := range statement.First("import_clause").Items() {
		switch {
		case clause.Is("identifier") && clause.Text() == name:
			loaded := r.load(statement, specifier)
			if _, ok := loaded.(module); ok {
				return either(r.member(loaded, "default"), loaded), true
			}
			return loaded, true
		case clause.Is("namespace_import") && clause.Child(0).Text() == name:
			return r.load(statement, specifier), true
		}
		for _, named := range clause.Children {
			if named.Is("import_specifier") && named.Child(-1).Text() == name {
				return r.member(r.load(statement, specifier), named.Field("name").Key()), true
			}
		}
	}
	return nil, false
}

// exported finds an export of either module system. "default" is also the whole of module.exports.
func (r *reader) exported(file *syntax.File, name string) value {
	if r.active[file.Root]++; r.active[file.Root] > 4 {
		r.active[file.Root]--
		return nil
	}
	defer func() { r.active[file.Root]-- }()
	for _, statement := range file.Root.Children {
		var found value
		if statement.Is("export_statement") {
			found = r.exportedBy(statement, name)
		} else if assignment := statement.Child(0); assignment.Is("assignment_expression") {
			switch target := strings.TrimPrefix(assignment.Field("left").Text(), "module."); target {
			case "exports." + name:
				found = r.evalOnce(assignment.Field("right"))
			case "exports":
				if found = r.evalOnce(assignment.Field("right")); name != "default" {
					found = r.member(found, name)
				}
			}
		}
		if found != nil {
			return found
		}
	}
	return nil
}

func (r *reader) evalOnce(expression *syntax.Node) value {
	if expression.Is("object") || expression.IsFunction() {
		return r.eval(expression, nil)
	}
	return r.once(expression, func(own *scope) { own.names[""] = r.eval(expression, nil) })[""]
}

func (r *reader) exportedBy(statement *syntax.Node, name string) value {
	specifier, reexports := statement.Specifier()
	declaration := statement.Field("declaration")
	switch {
	case statement.Token("default") != nil:
		if name == "default" {
			return r.evalOnce(statement.Child(-1))
		}
	case declaration != nil:
		if declaration.Field("name").Text() == name || slices.ContainsFunc(declaration.Children, func(child *syntax.Node) bool {
			return child.Is("variable_declarator") && binds(child.Field("name"), name)
		}) {
			found, _ := r.declaredIn(statement.File.Root, name, nil)
			return found
		}
	case statement.First("namespace_export") != nil:
		if statement.First("namespace_export").Child(0).Text() == name {
			return r.load(statement, specifier)
		}
	case statement.First("export_clause") == nil && reexports:
		if loaded, ok := r.load(statement, specifier).(module); ok {
			return r.exported(loaded.file, name)
		}
	}
	for _, named := range statement.First("export_clause").Items() {
		if named.Child(-1).Text() != name {
			continue
		}
		if reexports {
			return r.member(r.load(statement, specifier), named.Child(0).Text())
		}
		return r.lookup(named.Child(0).Text(), statement, nil)
	}
	return nil
}
