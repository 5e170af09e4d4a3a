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

// shop takes a coupon, which the next code that is sent ends.
type shop struct {
	code            string
	reduced, bought bool
	blocks          []uint64
}

func (s *shop) Sight() search.Sight {
	return search.Sight{Address: "/", Blocks: s.blocks, Performed: true, Vocabulary: explore.Vocabulary{Words: []string{"TEA10"}}, Parts: map[string]string{"main": fmt.Sprint(s.reduced, s.bought)},
		Controls: []explore.Candidate{
			{ID: 1, Label: "#code", Input: "text", Field: explore.Field{Value: s.code, Submitter: 2}},
			{ID: 2, Label: `button "Apply"`, Name: "Apply", Clickable: true}, {ID: 3, Label: `button "Help"`, Name: "Help", Clickable: true}, {ID: 4, Label: `button "Tea"`, Name: "Tea", Clickable: true},
		}}
}

func (s *shop) Describe(c explore.Candidate) (*archive.Control, error) {
	return &archive.Control{Label: c.Label, Name: c.Name}, nil
}

func (s *shop) Take(step archive.Action) (archive.Action, error) {
	s.blocks = nil
	switch {
	case step.Do == explore.Fill:
		s.code = step.Text
	case step.Do == explore.Click && step.On.Name == "Apply":
		if s.reduced, s.code = s.code == "TEA10", ""; s.reduced {
			s.blocks = []uint64{1}
		}
	case step.Do == explore.Click && step.On.Name == "Tea":
		s.bought = !s.bought
	}
	return step, nil
}

func TestEachControlIsKeptInTheStateThatAWordFromTheCodeLeadsTo(t *testing.T) {
	for seed := range uint64(12) {
		g := NewWithT(t)
		found, err := search.Run(func(_ archive.Journey, use func(search.Session) error) error { return use(&shop{}) }, search.Config{Seed: seed, Budget: 200})
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(found.Journeys).To(ContainElement(Satisfy(func(j archive.Journey) bool {
			s := &shop{}
			return slices.ContainsFunc(j.Steps, func(step archive.Action) bool {
				_, _ = s.Take(step)
				return s.reduced && step.On != nil && step.On.Name == "Tea"
			})
		})), "seed %d", seed)
	}
}
