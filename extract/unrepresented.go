package extract

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/extract/internal/served"
	"github.com/clonegate/clonegate/internal/pass/observe"
)

// maxNeverRun bounds the list of declarations, of which a CSS framework has hundreds.
const maxNeverRun = 200

var movingSVG = regexp.MustCompile(`<animate|@keyframes`)

func (b *builder) addMovingImages() {
	for _, file := range b.files.All(served.Image) {
		if strings.HasPrefix(file.Content, "GIF") {
			// This block gives the number of loops.
			if strings.Contains(file.Content, "NETSCAPE2.0") {
				b.unrepresented(moved, file.URL, "it is an animated GIF", Site{})
			}
		} else if at := movingSVG.FindStringIndex(file.Content); at != nil {
			b.unrepresented(moved, file.URL, "it is an animated SVG shown as an image, where no hook runs", b.siteAtOffset(file, at[0]))
		}
	}
}

func (b *builder) addDropped(documents []*document) {
	for _, d := range documents {
		b.graph.Partial = b.graph.Partial || d.dropped[observe.Effect] > 0
		for _, kind := range slices.Sorted(maps.Keys(d.dropped)) {
			b.unrepresented(dropped, fmt.Sprintf("%d more of the kind %q in %s", d.dropped[kind], kind, redacted(d.url)), "a document's log of that kind was full", Site{})
		}
	}
	if b.unasked > 0 {
		b.unrepresented(dropped, fmt.Sprintf("the origins of %d CSS effects", b.unasked), fmt.Sprintf("only %d rules are looked up", observe.MaxQuestions), Site{})
	}
}

// addNeverRun lists the keyframes and transitions in the served CSS that no node came from.
func (b *builder) addNeverRun() {
	ran := map[string]bool{}
	place := func(address string, line, column int) string { return fmt.Sprint(address, " ", line, " ", column) }
	for _, node := range b.graph.Nodes {
		if node.Origin != nil {
			ran[place(node.Origin.URL, node.Origin.Line, node.Origin.Column)] = true
		}
		if node.Mechanism == CSSKeyframes || node.Mechanism == ScrollTimeline {
			ran[node.Name] = true
		}
		for part, animation := range node.Details {
			if name, _, _ := strings.Cut(animation, " "); strings.HasPrefix(part, "::view-transition") {
				ran[name] = true
			}
		}
	}
	listed := 0
	for _, file := range slices.Concat(b.files.All(served.Document), b.files.All(served.Style)) {
		for _, d := range file.Declarations() {
			line, column := file.Position(d.Offset)
			if ran[d.Keyframes] || ran[place(file.URL, line+1, column+1)] {
				continue
			}
			// A prefixed copy of a rule is the same rule.
			ran[d.Keyframes] = d.Keyframes != ""
			if listed++; listed <= maxNeverRun {
				b.unrepresented(declared, d.Text, "the drive never set it off", b.siteAt(file, line, column))
			}
		}
	}
	if listed > maxNeverRun {
		b.unrepresented(dropped, fmt.Sprintf("%d more declarations that never ran", listed-maxNeverRun), fmt.Sprintf("only %d are listed", maxNeverRun), Site{})
	}
}
