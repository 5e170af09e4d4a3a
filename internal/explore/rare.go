package explore

import (
	"slices"

	"github.com/clonegate/clonegate/archive"
)

// oddText has what an address, markup or a formula gives a meaning to.
const oddText = `R&D +1 "é" <b>#2/`

// RareWays lists less usual ways to use a control, each of a few steps, as far as the app's script gives a reason for them.
// reads are the names that it reads, such as shiftKey, and keys those that it waits for.
func RareWays(c Candidate, all []Candidate, reads, keys []string) (ways [][]Step) {
	add := func(wanted bool, steps ...Step) {
		if wanted {
			ways = append(ways, steps)
		}
	}
	hears := func(c Candidate, types ...string) bool {
		_, listens := c.listens(types...)
		return listens || c.delegates(types...)
	}
	var page Candidate
	var alike []Candidate
	send := Step{On: c, Do: Key, Text: "Enter"}
	for _, other := range all {
		switch {
		case other.Frame != c.Frame:
		case other.IsPage:
			page = other
		case other.ID == c.Field.Submitter:
			send = Step{On: other, Do: Click}
		case other.Shape == c.Shape:
			alike = append(alike, other)
		}
	}
	switch {
	case c.IsPage:
		add(hears(c, "storage"), Step{On: c, Do: OtherTab})
	case c.TakesText():
		add(hears(c, "paste") || hears(page, "paste"), Step{On: c, Do: Paste, Text: "4821 Tea"})
		add(slices.Contains(reads, "isComposing") && hears(c, "keydown"), Step{On: c, Do: Compose, Text: "にほん"})
		add(slices.Contains(reads, "selectionStart"), Step{On: c, Do: Fill, Text: AnyText}, Step{On: c, Do: Key, Text: "ArrowLeft"}, send)
		add(c.Input != "number" && c.Input != "password", Step{On: c, Do: Fill, Text: oddText}, send)
		// A shortcut of the page's must leave typing alone.
		if at := slices.IndexFunc(keys, func(key string) bool { return len(key) == 1 }); at >= 0 {
			add(hears(page, Triggers[Key]...), Step{On: c, Do: Key, Text: keys[at]})
		}
	case len(alike) > 0 && alike[0].ID == c.ID:
		last := alike[len(alike)-1]
		add(slices.Contains(reads, "shiftKey") && hears(c, "click", "mousedown") && c.Facts.Href == "", Step{On: c, Do: Click}, Step{On: last, Do: Click, Text: "Shift"})
		add(slices.Contains(reads, "ctrlKey") && hears(c, "click", "mousedown"), Step{On: last, Do: Click, Text: "Control"})
		_, grabs := c.listens("mousedown", "pointerdown")
		add(grabs && !c.Clickable, Step{On: c, Do: Drag, Y: 300}, Step{On: page, Do: Hover})
	}
	return ways
}

// IsRare is true for a step that only RareWays gives.
func IsRare(step archive.Action) bool {
	return slices.Contains([]string{Paste, Compose, OtherTab}, step.Do) || step.Do == Click && step.Text != "" || step.Do == Key && len(step.Text) == 1
}
