//go:build cgo

package syntax

// #include <stdlib.h>
// #include "flatten.h"
import "C"

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
)

// Error recovery can take quadratic time on text that is not source at all.
const parseTimeout = 20 * time.Second

type grammar struct {
	types, roles []string
	dropped      []C.bool
}

var grammars = map[bool]func() grammar{
	true:  sync.OnceValue(func() grammar { return describe(tsx.GetLanguage()) }),
	false: sync.OnceValue(func() grammar { return describe(typescript.GetLanguage()) }),
}

func describe(language *sitter.Language) grammar {
	g := grammar{roles: []string{""}, dropped: make([]C.bool, 1<<16)}
	for symbol := range language.SymbolCount() {
		name := language.SymbolName(sitter.Symbol(symbol))
		g.types = append(g.types, name)
		g.dropped[symbol] = C.bool(len(name) == 1 && strings.Contains("(){}[],;.:\"'`", name))
	}
	for id := 1; language.FieldName(id) != ""; id++ {
		g.roles = append(g.roles, language.FieldName(id))
	}
	return g
}

// build gives file the tree of text, which is as long as file.Source.
func build(file *File, text []byte, jsx bool) error {
	g := grammars[jsx]()
	tree := C.clonegate_flatten(C.bool(jsx), (*C.char)(unsafe.Pointer(unsafe.SliceData(text))), C.uint32_t(len(text)),
		&g.dropped[0], maxDepth, C.uint64_t(parseTimeout.Microseconds()))
	defer C.free(unsafe.Pointer(tree.nodes))
	switch tree.status {
	case C.FLAT_TIMEOUT:
		return fmt.Errorf("took more than %s to parse", parseTimeout)
	case C.FLAT_TOO_DEEP:
		return fmt.Errorf("nests more than %d levels deep", maxDepth)
	case C.FLAT_NO_MEMORY:
		return errors.New("does not fit in memory")
	}
	if tree.first_error >= 0 {
		file.ErrorLine = file.Line(int(tree.first_error))
	}

	flat := unsafe.Slice(tree.nodes, tree.count)
	nodes, slots := make([]Node, len(flat)), make([]*Node, len(flat))
	for i, from := range flat {
		node := &nodes[i]
		*node = Node{Type: "ERROR", Role: g.roles[from.field], Start: int(from.start), End: int(from.end), File: file}
		if int(from.symbol) < len(g.types) {
			node.Type = g.types[from.symbol]
		}
		node.Children, slots = slots[:0:from.children], slots[from.children:]
		if from.parent < 0 {
			continue
		}
		parent := &nodes[from.parent]
		node.Parent = parent
		switch {
		case node.Type == "comment":
			file.Comments = append(file.Comments, node)
		case bool(from.named):
			parent.Children = append(parent.Children, node)
		default:
			node.nextToken, parent.firstToken = parent.firstToken, node
		}
	}
	file.Root = &nodes[0]
	return nil
}
