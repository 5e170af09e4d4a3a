package judge

import (
	"bytes"
	"image"
	"image/png"
	"maps"
	"slices"

	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/evidence/view"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/pass"
)

// latePictures returns, by their addresses, the contents of the pictures that a control brought in and that are not the same file in
// every pass. Strict leaves pictures to the screenshots, and the sweep comes before the controls.
func latePictures(reference *pass.Result, sites []view.Site) map[string][]string {
	unlike, asked := map[string][]string{}, map[string]bool{}
	for _, record := range reference.Traffic {
		address := sites[0].Address(record.URL)
		if asked[address] || record.Resource != "image" {
			continue
		}
		asked[address] = true
		if at := record.Step - 1; at < 0 || at >= len(reference.Actions) || reference.Actions[at].On == nil || reference.Actions[at].Do == explore.Scroll {
			continue
		}
		var contents []string
		for _, site := range sites {
			contents = append(contents, site.Content(address))
		}
		// A pass that lacks the file differs in its requests.
		if !slices.Contains(contents, address) && len(slices.Compact(slices.Clone(contents))) > 1 {
			unlike[address] = contents
		}
	}
	return unlike
}

// comparePictures judges those of some pictures that the page has. One that is ever on screen is left to the pixels.
func (l *ledger) comparePictures(unlike map[string][]string, checkpoint evidence.Checkpoint, site view.Site, scale float64) {
	if len(unlike) == 0 {
		return
	}
	size, _ := png.DecodeConfig(bytes.NewReader(checkpoint.Screenshot))
	screen := scaleBox(image.Rect(0, 0, size.Width, size.Height), 1/scale)
	found := map[string]reading{}
	var visit func(around surroundings)
	visit = func(around surroundings) {
		n := around.place.node
		around.marks, around.origin = marksOf([]*evidence.Node{n}, around.marks), originWithin(n, around)
		box := viewportBox(n, around.origin)
		for _, used := range view.Pictures(n) {
			if address := site.Address(used); unlike[address] != nil && !box.Empty() {
				found[address] = reading{kind: Style, target: address, property: "content", values: unlike[address], marks: around.marks,
					cosmetic: true, looksAlike: found[address].looksAlike || box.Overlaps(screen)}
			}
		}
		for _, child := range n.Children {
			visit(surroundings{place: &place{node: child, parent: around.place}, marks: around.marks, origin: around.origin})
		}
	}
	visit(surroundings{place: &place{node: checkpoint.Root}})
	for _, address := range slices.Sorted(maps.Keys(found)) {
		l.judge(found[address])
	}
}
