// Package view turns a reading of a page into the tree that one way of comparing looks at. It is pure.
package view

import (
	"sync"

	"github.com/clonegate/clonegate/internal/evidence"
)

// Mode is a way to compare.
type Mode string

// The modes.
const (
	// Strict keeps every element.
	Strict Mode = "strict"
	// Behaviour keeps the accessibility tree, text, paint and motion, and nothing of how the markup brings them about.
	Behaviour Mode = "behaviour"
	// Visible keeps text, controls and motion, in no order.
	Visible Mode = "visible"
)

// Site says what the addresses of one pass stand for.
type Site struct {
	// Key is equal for sites whose functions give equal answers.
	Key string
	// Address writes an address in a form that all passes share.
	Address func(string) string
	// Content names the picture, font or media file at an address by its bytes.
	Content func(string) string
	// Animation describes the picture at an address if it is animated, and is empty otherwise.
	Animation func(string) string
}

// Viewer makes views, and each only once, since the passes of a gate mostly read the same. It is safe for concurrent use.
type Viewer struct {
	mode      Mode
	selectors []Selector
	views     sync.Map
	styles    sync.Map
}

// New returns a viewer whose nodes are marked with the selectors that they match.
func New(mode Mode, selectors []Selector) *Viewer { return &Viewer{mode: mode, selectors: selectors} }

// Of returns the view of a document.
func (v *Viewer) Of(root *evidence.Node, site Site) *evidence.Node {
	if root == nil || v.mode == Strict && len(v.selectors) == 0 {
		return root
	}
	type key struct {
		reading uint64
		site    string
	}
	at := key{root.Whole, site.Key}
	if known, found := v.views.Load(at); found {
		return known.(*evidence.Node)
	}
	made := mark(root, v.selectors)
	if v.mode != Strict {
		made = v.document(made, site, nil)
	}
	v.views.Store(at, made)
	return made
}
