package patch

import (
	"fmt"
	"go/ast"
	"maps"
	"slices"
	"strings"
)

// Change undoes what a fix did to one declaration, or to one text file.
type Change struct {
	File, In string
	Patches  []Patch
	// Interior is set when all the patches lie in a function's body or in a value.
	Interior bool
	// Removal is set when the change deletes a method that the fix added.
	Removal bool
}

// Derive returns the smallest patches that turn fixed back into broken. Other declarations that the
// fix added are left, since unused code does no harm and the fix's tests may name it.
func Derive(file string, fixed, broken []byte, packages Packages) ([]Change, error) {
	if !IsGo(file) {
		return deriveText(file, string(fixed), string(broken)), nil
	}
	now, err := parseFile(fixed)
	if err != nil {
		return nil, fmt.Errorf("%s after the fix: %w", file, err)
	}
	before, err := parseFile(broken)
	if err != nil {
		return nil, fmt.Errorf("%s before the fix: %w", file, err)
	}
	var changes []Change
	for _, decl := range now.declarations() {
		d := differ{now, before, decl.names[0]}
		change := Change{File: file, In: d.in, Interior: true}
		var edits []swap
		switch old, found := before.counterpart(decl, now); {
		case found:
			edits, _ = d.node(decl.node, old.node)
		case strings.Contains(d.in, "."): // a method can matter without being called by name
			edits, change.Removal = []swap{{now: run{decl.node}}}, true
		}
		for _, e := range edits {
			p := Patch{File: file, In: d.in, Find: now.dedented(e.now), Replace: before.dedented(e.before)}
			p.Imports = before.importsFor(e.before, now, packages)
			change.Patches = append(change.Patches, p)
			change.Interior = change.Interior && match{nodes: e.now, in: decl}.isInterior()
		}
		if len(edits) > 0 {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

// counterpart finds decl, of another version of the file, in f. Several init functions pair up in order.
func (f *goFile) counterpart(decl declaration, in *goFile) (declaration, bool) {
	namesakes := func(file *goFile) []declaration {
		return slices.DeleteFunc(file.declarations(), func(other declaration) bool { return !other.isNamed(decl.names[0]) })
	}
	i := slices.IndexFunc(namesakes(in), func(other declaration) bool { return other.node == decl.node })
	if candidates := namesakes(f); i < len(candidates) {
		return candidates[i], true
	}
	return declaration{}, false
}

// swap puts nodes of the broken file in the place of nodes of the fixed one.
type swap struct{ now, before run }

// differ compares two versions of one declaration. Its methods return false when a difference
// cannot be pinned down at their level, and the caller then tries something larger.
type differ struct {
	now, before *goFile
	in          string
}

func (d differ) node(now, before ast.Node) ([]swap, bool) {
	if equal(now, before) {
		return nil, true
	}
	now, before = unparen(now), unparen(before)
	if edits, ok := d.children(now, before); ok {
		return edits, true
	}
	switch now.(type) {
	case *ast.Ident, *ast.BasicLit:
		return nil, false // alone it says nothing to a reader, and soon matches twice
	}
	return []swap{{run{now}, run{before}}}, d.isUnique(run{now})
}

func (d differ) children(now, before ast.Node) (edits []swap, ok bool) {
	ownNow, childrenNow := split(now)
	ownBefore, childrenBefore := split(before)
	if !slices.Equal(ownNow, ownBefore) {
		return nil, false
	}
	for i, child := range childrenNow {
		var found []swap
		switch other := childrenBefore[i].nodes; {
		case child.isList && isShortCall(now):
			found, ok = d.pairwise(child.nodes, other) // `parse(s, 10)` reads better than `s, 10`
		case child.isList:
			found, ok = d.list(child.nodes, other)
		case len(child.nodes) != len(other):
			ok = false
		case len(other) == 0:
			ok = true
		default:
			found, ok = d.node(child.nodes[0], other[0])
		}
		if !ok || !standsAlone(now, found) {
			return nil, false
		}
		edits = append(edits, found...)
	}
	return edits, true
}

// standsAlone is false for a deletion that would leave parent malformed, as in `a, = f()`.
func standsAlone(parent ast.Node, edits []swap) bool {
	switch parent.(type) {
	case *ast.AssignStmt, *ast.ReturnStmt, *ast.ValueSpec, *ast.Field, *ast.CaseClause:
		_, children := split(parent)
		return !slices.ContainsFunc(edits, func(e swap) bool {
			_, isExpr := e.now[0].(ast.Expr)
			return isExpr && len(e.before) == 0 && slices.ContainsFunc(children, func(child slot) bool { return slices.Contains(child.nodes, e.now[0]) })
		})
	}
	return true
}

func (d differ) list(now, before run) (edits []swap, ok bool) {
	return cover(len(now), len(before), func(i, j int) bool { return equal(now[i], before[j]) },
		func(g gap) ([]swap, bool) { return d.align(now[g.start:g.end], before[g.oldStart:g.oldEnd]) },
		func(g gap) (swap, bool) {
			e := swap{now[g.start:g.end], before[g.oldStart:g.oldEnd]}
			return e, d.isUnique(e.now)
		})
}

func isShortCall(node ast.Node) bool {
	_, isCall := node.(*ast.CallExpr)
	return isCall && node.End()-node.Pos() <= 80
}

// align pairs off the nodes at either end of a gap that the fix only touched, and swaps the rest whole.
func (d differ) align(now, before run) ([]swap, bool) {
	if edits, ok := d.pairwise(now, before); ok {
		return edits, true
	}
	var head, tail []swap
	for len(now) > 1 && len(before) > 0 {
		if edits, ok := d.touchedUp(now[0], before[0]); ok {
			head, now, before = append(head, edits...), now[1:], before[1:]
		} else if edits, ok := d.touchedUp(now[len(now)-1], before[len(before)-1]); ok {
			tail, now, before = append(edits, tail...), now[:len(now)-1], before[:len(before)-1]
		} else {
			break
		}
	}
	return slices.Concat(head, []swap{{now, before}}, tail), len(now) > 0 && d.isUnique(now)
}

// touchedUp returns the edits between two nodes, if they leave most of the node as it is.
func (d differ) touchedUp(now, before ast.Node) ([]swap, bool) {
	edits, ok := d.node(now, before)
	size := 0
	for _, e := range edits {
		size += len(d.now.text(e.now))
	}
	return edits, ok && 2*size < len(d.now.text(run{now}))
}

func (d differ) pairwise(now, before run) (edits []swap, ok bool) {
	if len(now) != len(before) {
		return nil, false
	}
	for i := range now {
		found, ok := d.node(now[i], before[i])
		if !ok {
			return nil, false
		}
		edits = append(edits, found...)
	}
	return edits, true
}

func (d differ) isUnique(nodes run) bool {
	if _, bare := nodes[0].(*ast.Ident); bare && len(nodes) == 1 {
		return false
	}
	found, err := d.now.matchOnce(Patch{In: d.in, Find: d.now.text(nodes)})
	return err == nil && d.now.span(found.nodes) == d.now.span(nodes)
}

// dedented spells nodes as if they began a line, in spaces, which read better in YAML.
func (f *goFile) dedented(nodes run) string {
	text := strings.ReplaceAll(f.text(nodes), "\r\n", "\n")
	if len(nodes) == 0 {
		return ""
	}
	for _, root := range nodes {
		for node := range ast.Preorder(root) {
			if literal, ok := node.(*ast.BasicLit); ok && strings.Contains(literal.Value, "\n") {
				return text
			}
		}
	}
	lines := strings.Split(text, "\n")
	indent := f.indentAt(f.span(nodes).Start)
	for i, line := range lines {
		line = strings.TrimPrefix(line, indent)
		code := strings.TrimLeft(line, "\t")
		lines[i] = strings.Repeat("    ", len(line)-len(code)) + code
	}
	return strings.Join(lines, "\n")
}

// importsFor lists the imports of f that nodes use and that the other file does not.
func (f *goFile) importsFor(nodes run, other *goFile, packages Packages) (imports []string) {
	has := other.qualifiers()
	for _, name := range slices.Sorted(maps.Keys(qualifiersOf(nodes...))) {
		if has[name] != nil {
			continue
		}
		if spec := f.importNamed(name, packages); spec != nil && spec.Name != nil {
			imports = append(imports, name+" "+importPath(spec))
		} else if spec != nil {
			imports = append(imports, importPath(spec))
		}
	}
	return imports
}

func deriveText(file, fixed, broken string) []Change {
	now, before := slices.Collect(strings.Lines(fixed)), slices.Collect(strings.Lines(broken))
	patches, ok := cover(len(now), len(before), func(i, j int) bool { return now[i] == before[j] },
		func(gap) ([]Patch, bool) { return nil, false },
		func(g gap) (Patch, bool) {
			find, replace := strings.Join(now[g.start:g.end], ""), strings.Join(before[g.oldStart:g.oldEnd], "")
			for find != "" && replace != "" && find[0] == replace[0] && strings.Contains(" \t", find[:1]) {
				find, replace = find[1:], replace[1:]
			}
			if strings.HasSuffix(find, "\n") && strings.HasSuffix(replace, "\n") {
				find, replace = find[:len(find)-1], replace[:len(replace)-1]
			}
			return Patch{File: file, Find: find, Replace: replace}, strings.TrimSpace(find) != "" && len(occurrences(fixed, find)) == 1
		})
	if !ok || len(patches) == 0 {
		return nil
	}
	return []Change{{File: file, Patches: patches, Interior: true}}
}
