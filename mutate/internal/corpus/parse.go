package corpus

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/clonegate/clonegate/internal/sys/yamlfile"
	"github.com/clonegate/clonegate/mutate/internal/patch"
)

var (
	patchKeys = []string{"file", "in", "find", "replace", "imports", "declare"}
	entryKeys = slices.Concat([]string{"version", "id", "why"}, patchKeys, []string{"patches", "package", "expect", "tags"})
	validID   = regexp.MustCompile(`^[\pL\pN][\pL\pN._-]{0,99}$`)
	validTag  = regexp.MustCompile(`^[\pL\pN_.]+$`)
)

const quoteAdvice = "put code in single quotes, or under |- on lines of its own"

// CheckID says why id cannot name an entry, if it cannot.
func CheckID(id string) error {
	if !validID.MatchString(id) {
		return fmt.Errorf("id %q must be 1 to 100 letters, digits, dots, dashes or underscores, and start with a letter or digit", id)
	}
	return nil
}

// Tags reads build tags, which may be joined by commas or spaces as on go's command line. It sorts them.
func Tags(values ...string) ([]string, error) {
	tags := strings.Fields(strings.ReplaceAll(strings.Join(values, " "), ",", " "))
	for _, tag := range tags {
		if !validTag.MatchString(tag) {
			return nil, fmt.Errorf("%q is not a build tag; give the names to turn on, such as integration", tag)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(tags))), nil
}

// parser keeps the first problem of a file, so that its methods can be chained without checks.
type parser struct {
	path   string
	module Module
	root   yamlfile.Value
}

func (p *parser) fail(line int, format string, args ...any) {
	p.root.At(&yaml.Node{Line: line}).Fail(format, args...)
}

// mapping is a YAML mapping by lower-case key.
type mapping struct {
	line   int
	values map[string]*yaml.Node
}

// Parse reads the entry that is stored at path.
func Parse(path string, data []byte, module Module) (Entry, error) {
	p := &parser{path: path, module: module, root: document(path, data)}
	p.root.CheckVersion(formatVersion, "mutate")
	entry := p.entry(p.mapping(p.root.Node, entryKeys))
	if err := p.root.Err(); err != nil {
		return Entry{}, err
	}
	return entry, nil
}

func document(path string, data []byte) yamlfile.Value {
	return yamlfile.Parse(Shorten(path), data, quoteAdvice, "an entry needs id, why, file, in, find, replace and expect")
}

func (p *parser) mapping(node *yaml.Node, known []string) mapping {
	m := mapping{node.Line, map[string]*yaml.Node{}}
	for _, item := range p.root.At(node).Called("an entry").Mapping(known...) {
		m.values[item.Key] = item.Node
	}
	return m
}

// scalar refuses what YAML would silently take out of code: `!ok` is a tag and `&x` an anchor.
func (p *parser) scalar(key string, node *yaml.Node) string {
	if node.Kind != yaml.ScalarNode || node.Anchor != "" || node.Style&yaml.TaggedStyle != 0 {
		p.fail(node.Line, "YAML does not read the value of %s as plain text; %s", key, quoteAdvice)
	}
	return node.Value
}

func (p *parser) optional(m mapping, key string) (text string, line int) {
	node := m.values[key]
	if node == nil {
		return "", m.line
	}
	return p.scalar(key, node), node.Line
}

func (p *parser) required(m mapping, key, meaning string) (text string, line int) {
	text, line = p.optional(m, key)
	if strings.TrimSpace(text) == "" {
		p.fail(line, "%s is missing: give %s", key, meaning)
	}
	return text, line
}

func (p *parser) entry(m mapping) Entry {
	entry := Entry{Path: p.path}
	entry.ID, entry.idLine = p.required(m, "id", "the entry a short name")
	if err := CheckID(entry.ID); err != nil {
		p.fail(entry.idLine, "%v", err)
	}
	why, _ := p.required(m, "why", "a sentence on what went wrong")
	expect, _ := p.required(m, "expect", "a go test name or a Ginkgo spec's full text")
	entry.Why, entry.Expect = strings.TrimSpace(why), strings.TrimSpace(expect)
	entry.Patches = p.patches(m)
	var err error
	if entry.Tags, err = Tags(p.list(m, "tags")...); err != nil {
		p.fail(m.values["tags"].Line, "%v", err)
	}
	if p.root.Err() != nil {
		return entry
	}
	dir, line := p.optional(m, "package")
	if dir == "" {
		dir = path.Dir(entry.Patches[0].File)
	} else if rest, ok := strings.CutPrefix(dir+"/", p.module.Path+"/"); ok && strings.ContainsAny(p.module.Path, "./") {
		dir = "./" + rest
	}
	if strings.Contains(dir, "...") {
		p.fail(line, "package must be the one directory that holds the test, not a pattern")
	}
	entry.Package = PackageOf(p.inside("package", dir, line))
	return entry
}

func (p *parser) patches(m mapping) (patches []patch.Patch) {
	list := m.values["patches"]
	if list == nil {
		return []patch.Patch{p.patch(m)}
	}
	for _, key := range []string{"find", "replace", "imports", "declare"} {
		if node := m.values[key]; node != nil {
			p.fail(node.Line, "%s stands beside patches; move it into the list", key)
		}
	}
	if list.Kind != yaml.SequenceNode || len(list.Content) == 0 {
		p.fail(list.Line, "patches must be a list of at least one patch")
	}
	for _, node := range list.Content {
		item := p.mapping(node, patchKeys)
		if item.values["file"] == nil {
			item.values["file"] = m.values["file"]
		}
		if file, _ := p.optional(item, "file"); item.values["in"] == nil && patch.IsGo(file) {
			item.values["in"] = m.values["in"]
		}
		patches = append(patches, p.patch(item))
	}
	return patches
}

func (p *parser) patch(m mapping) (result patch.Patch) {
	file, line := p.required(m, "file", "the path of the file to patch, from the module's root")
	result.File = p.inside("file", file, line)
	result.Find, line = p.required(m, "find", "the code as it is now")
	if m.values["replace"] == nil {
		p.fail(line, `replace is missing: give the code with the bug in it, or "" to delete`)
	}
	result.Replace, _ = p.optional(m, "replace")
	if !patch.IsGo(result.File) {
		for _, key := range []string{"in", "imports", "declare"} {
			if node := m.values[key]; node != nil && (node.Value != "" || len(node.Content) > 0) {
				p.fail(node.Line, "%s is for Go files; %q takes an exact text patch", key, result.File)
			}
		}
		return result
	}
	if err := patch.CheckFind(result.Find); err != nil {
		p.fail(line, "find is not whole Go expressions or statements (%q)", err.Error())
	}
	in, _ := p.required(m, "in", "the enclosing declaration, such as Free or (*Cart).Add")
	result.In = strings.TrimSpace(in)
	result.Declare, _ = p.optional(m, "declare")
	result.Imports = p.list(m, "imports")
	return result
}

// list takes a single value for a list of one.
func (p *parser) list(m mapping, key string) (values []string) {
	node := m.values[key]
	if node == nil || node.Tag == "!!null" {
		return nil
	}
	items := node.Content
	if node.Kind != yaml.SequenceNode {
		items = []*yaml.Node{node}
	}
	for _, item := range items {
		values = append(values, p.scalar(key, item))
	}
	return values
}

// inside cleans name, and refuses it if it or a link along it leads out of the module and its workspace.
func (p *parser) inside(key, name string, line int) string {
	clean := path.Clean(strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"))
	full := filepath.Join(p.module.Root, clean)
	local := !path.IsAbs(clean) && !strings.Contains(clean, ":") && p.module.Holds(full)
	if real, err := filepath.EvalSymlinks(full); local && err == nil {
		local = p.module.Holds(real)
	}
	if !local {
		p.fail(line, "%s %q is outside the module; give a path from the directory of go.mod, to that module or one that go.work uses", key, name)
		return clean
	}
	// ../shop/cart.go and cart.go must be one file.
	shortest, _ := filepath.Rel(p.module.Root, full)
	return filepath.ToSlash(shortest)
}
