package search_test

import (
	"fmt"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/explore/search"
)

// deck is an app whose form is in a dialog that closes after each row. With picky, a row also needs a click on a chip.
type deck struct {
	picky, open, picked bool
	text                string
	rows                int
}

func (d *deck) Sight() search.Sight {
	controls := []explore.Candidate{{ID: 1, Label: "#show", Clickable: true}, {ID: 2, Label: "#next", Clickable: true}}
	if d.open {
		controls = []explore.Candidate{
			{ID: 3, Label: "#text", Input: "text", Field: explore.Field{Value: d.text, Submitter: 4}},
			{ID: 4, Label: "#add", Clickable: true}, {ID: 5, Label: "#hide", Clickable: true}, {ID: 6, Label: "#chip", Clickable: true},
		}
	}
	return search.Sight{Address: "/", Controls: controls, Stored: fmt.Sprint(d.rows), Parts: map[string]string{"main": fmt.Sprint(d.open, d.picked, d.rows)}, Performed: true}
}

func (d *deck) Describe(c explore.Candidate) (*archive.Control, error) {
	return &archive.Control{Label: c.Label}, nil
}

func (d *deck) Take(step archive.Action) (archive.Action, error) {
	if step.On == nil || !slices.ContainsFunc(d.Sight().Controls, func(c explore.Candidate) bool { return c.Label == step.On.Label }) {
		return step, nil
	}
	switch step.Do + step.On.Label {
	case "click#show", "click#hide":
		d.open = !d.open
	case "click#chip":
		d.picked = true
	case "fill#text":
		d.text = step.Text
	case "click#add":
		if d.text != "" && (d.picked || !d.picky) {
			*d = deck{picky: d.picky, rows: d.rows + 1}
		}
	}
	return step, nil
}

func searchDeck(t *testing.T, seed uint64, picky bool) []archive.Journey {
	visit := func(_ archive.Journey, use func(search.Session) error) error { return use(&deck{picky: picky}) }
	found, err := search.Run(visit, search.Config{Seed: seed, Budget: 300, KeepsAll: true})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return found.Journeys
}

func TestAListInADialogGetsThreeRowsByTheShortestWay(t *testing.T) {
	for seed := range uint64(6) {
		var all []string
		for _, journey := range searchDeck(t, seed, false) {
			labels := ""
			for _, step := range journey.Steps {
				if step.On != nil {
					labels += step.On.Label
				}
			}
			all = append(all, labels)
		}
		NewWithT(t).Expect(all).To(ContainElement(MatchRegexp(`^(#show#text#add){3}.*#next`)))
	}
}

func TestAListThatNeedsMoreThanItsFieldsGetsItsRow(t *testing.T) {
	for seed := range uint64(6) {
		isBuilt := func(j archive.Journey) bool {
			d, first := &deck{picky: true}, ""
			for _, step := range j.Steps {
				if d.rows == 0 {
					first = d.text
				} else if step.Do == explore.Fill && (step.Text == first || step.Text == first+"s") {
					return true
				}
				_, _ = d.Take(step)
			}
			return false
		}
		NewWithT(t).Expect(searchDeck(t, seed, true)).To(ContainElement(Satisfy(isBuilt)))
	}
}
