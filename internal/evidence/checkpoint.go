package evidence

import (
	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/source"
)

// Checkpoint is the page at one moment, and what happened since the moment before.
type Checkpoint struct {
	archive.Checkpoint
	// URL is the top document's address, which its script may have changed.
	URL string
	// Root is nil when the page could not be read, and Unread then says why.
	Root   *Node
	Unread string
	// Screenshot is the viewport, as a PNG.
	Screenshot []byte
	Errors     []string
	Dialogs    []string
	Held       []archive.Held
	// Facts are what the page has, or has just done, that leaves no mark in the tree.
	Facts []Fact
	// Runs are what ran of the page's scripts, if that was counted. Draws counts the random numbers that its documents have drawn.
	Runs  []source.Run
	Draws int
	// Outcome is Performed, or why the action before this checkpoint could not be carried out.
	Outcome string
}

// Performed is the Outcome of an action that was carried out.
const Performed = "done"

// Fact is one named value beside the tree, such as a key of local storage. Kind is one of the gate's kinds of field.
type Fact struct {
	Kind, Target, Property, Value string
	// Shown marks one that even a rebuild with other markup must have.
	Shown bool
	// Premise marks one that is not compared itself. Unless all passes have it alike, neither are the others of its target.
	Premise bool
}

// Handler is one function that listens for one type of event.
type Handler struct {
	// Key is the same in every pass of the same code.
	Key, Type, Target string
	// RanIn lists the actions during which it ran.
	RanIn []int
}
