package corpus

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Move rewrites the file, in and package of a stored entry to those of moved, and keeps every other byte of it.
func Move(moved Entry, module Module) error {
	data, err := os.ReadFile(moved.Path)
	if err != nil {
		return err
	}
	stored, err := Parse(moved.Path, data, module)
	if err != nil {
		return err
	}
	if len(stored.Patches) != len(moved.Patches) {
		return errNotRewritable
	}
	data = withPlace(data, stored, moved)
	if written, err := Parse(moved.Path, data, module); err != nil || Digest([]Entry{written}) != Digest([]Entry{moved}) {
		return errNotRewritable
	}
	return replaceFile(moved.Path, data)
}

var errNotRewritable = errors.New("its file is not UTF-8 with file, in and package each on one line, or changed meanwhile")

// textEdit replaces the bytes from start to end.
type textEdit struct {
	start, end int
	text       string
}

// rewriter edits the text of a YAML file, which the library could only write anew.
type rewriter struct {
	data  []byte
	edits []textEdit
}

func withPlace(data []byte, stored, moved Entry) []byte {
	root := document(stored.Path, data).Node
	r := &rewriter{data: data}
	items := []*yaml.Node{root}
	if _, list := lookUp(root, "patches"); list != nil {
		items = list.Content
	}
	var oldFiles, files, oldNames, names []string
	for i, p := range moved.Patches {
		oldFiles, files = append(oldFiles, stored.Patches[i].File), append(files, p.File)
		oldNames, names = append(oldNames, stored.Patches[i].In), append(names, p.In)
	}
	r.setEach(root, items, "file", oldFiles, files)
	r.setEach(root, items, "in", oldNames, names)
	implied := stored.Package
	if _, given := lookUp(root, "package"); given == nil || given.Value == "" {
		implied = PackageOf(path.Dir(files[0]))
	}
	if implied != moved.Package {
		r.set(root, "package", moved.Package, "expect")
	}
	slices.SortStableFunc(r.edits, func(a, b textEdit) int { return cmp.Compare(a.start, b.start) })
	for _, edit := range slices.Backward(r.edits) {
		data = slices.Concat(data[:edit.start], []byte(edit.text), data[edit.end:])
	}
	return data
}

// setEach gives each patch its value. Those that inherit one from the entry go on doing so where they can.
func (r *rewriter) setEach(root *yaml.Node, items []*yaml.Node, key string, before, after []string) {
	inherited := ""
	for i, item := range items {
		switch _, own := lookUp(item, key); {
		case after[i] == "":
		case own == nil && inherited == "":
			inherited = after[i]
			if after[i] != before[i] {
				r.set(root, key, after[i], "patches")
			}
		case own == nil && after[i] != inherited, own != nil && after[i] != before[i]:
			r.set(item, key, after[i], "find")
		}
	}
}

func lookUp(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if strings.EqualFold(pair[0].Value, name) {
			return pair[0], pair[1]
		}
	}
	return nil, nil
}

var plainValue = regexp.MustCompile(`^[\pL_./(][\pL\pN_./()*-]*$`)

// set changes a key's value in the quotes that it has, or adds the key before another.
func (r *rewriter) set(mapping *yaml.Node, name, value, before string) {
	_, old := lookUp(mapping, name)
	spelt := strconv.Quote(value)
	if old == nil {
		next, _ := lookUp(mapping, before)
		r.add(mapping, next, name, value)
		return
	}
	length := len(old.Value)
	switch {
	case old.Style == yaml.SingleQuotedStyle:
		spelt, length = "'"+strings.ReplaceAll(value, "'", "''")+"'", length+2+strings.Count(old.Value, "'")
	case old.Style == yaml.DoubleQuotedStyle:
		length = len(strconv.Quote(old.Value))
	case plainValue.MatchString(value):
		spelt = value
	}
	start := r.offset(old)
	r.edits = append(r.edits, textEdit{start, min(start+length, len(r.data)), spelt})
}

func (r *rewriter) add(mapping, next *yaml.Node, name, value string) {
	if !plainValue.MatchString(value) || next.Style == yaml.DoubleQuotedStyle {
		value = strconv.Quote(value)
	}
	if next.Style == yaml.DoubleQuotedStyle {
		name = strconv.Quote(name)
	}
	separator := "\n" + strings.Repeat(" ", next.Column-1)
	if mapping.Style == yaml.FlowStyle {
		separator = ", "
	} else if bytes.Contains(r.data, []byte("\r\n")) {
		separator = "\r" + separator
	}
	start := r.offset(next)
	r.edits = append(r.edits, textEdit{start, start, name + ": " + value + separator})
}

// offset finds a node by its line and column. Columns count characters, but not a byte order mark.
func (r *rewriter) offset(node *yaml.Node) int {
	rest := bytes.TrimPrefix(r.data, []byte("\ufeff"))
	for range node.Line - 1 {
		_, rest, _ = bytes.Cut(rest, []byte("\n"))
	}
	column := 1
	for at := range string(rest) {
		if column == node.Column {
			return len(r.data) - len(rest) + at
		}
		column++
	}
	return len(r.data)
}

// replaceFile leaves either the old content or the new, and keeps a link and the file's mode.
func replaceFile(name string, data []byte) error {
	name, err := filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(name), ".mutate-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err = errors.Join(err, file.Chmod(info.Mode()), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), name)
}
