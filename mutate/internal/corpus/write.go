package corpus

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/clonegate/clonegate/mutate/internal/patch"
)

// Format spells an entry as its file holds it.
func Format(entry Entry) ([]byte, error) {
	root := &yaml.Node{Kind: yaml.MappingNode}
	put(root, "version", &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.Itoa(formatVersion)})
	put(root, "id", text(entry.ID))
	put(root, "why", text(entry.Why))
	if len(entry.Patches) == 1 {
		putPatch(root, entry.Patches[0])
	} else {
		list := &yaml.Node{Kind: yaml.SequenceNode}
		for _, p := range entry.Patches {
			item := &yaml.Node{Kind: yaml.MappingNode}
			putPatch(item, p)
			list.Content = append(list.Content, item)
		}
		put(root, "patches", list)
	}
	put(root, "package", text(entry.Package))
	put(root, "expect", text(entry.Expect))
	putList(root, "tags", entry.Tags)
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(root), encoder.Close())
	return out.Bytes(), err
}

func putPatch(to *yaml.Node, p patch.Patch) {
	put(to, "file", text(p.File))
	if p.In != "" {
		put(to, "in", text(p.In))
	}
	put(to, "find", text(p.Find))
	put(to, "replace", text(p.Replace))
	putList(to, "imports", p.Imports)
	if p.Declare != "" {
		put(to, "declare", text(p.Declare))
	}
}

func putList(to *yaml.Node, key string, values []string) {
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, value := range values {
		list.Content = append(list.Content, text(value))
	}
	if len(values) > 0 {
		put(to, key, list)
	}
}

func put(to *yaml.Node, key string, value *yaml.Node) {
	to.Content = append(to.Content, text(key), value)
}

func text(value string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
	// The library cannot read back a block that it wrote with white space at the start.
	if strings.TrimLeft(value, " \t\n") != value {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// Create stores a new entry at path, and never replaces a file.
func Create(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}
