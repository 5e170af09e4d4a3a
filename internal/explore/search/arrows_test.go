package search_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/explore/search"
)

// board is a game that each arrow key moves on, and that a button starts anew.
type board struct{ moves int }

func (b *board) Sight() search.Sight {
	return search.Sight{Address: "/", Performed: true, Parts: map[string]string{"main": fmt.Sprint(b.moves)},
		Controls: []explore.Candidate{{Label: "page", IsPage: true, Handlers: map[string]explore.Novelty{"keydown": 0}}, {ID: 1, Label: "#new", Clickable: true}}}
}

func (b *board) Describe(c explore.Candidate) (*archive.Control, error) {
	return &archive.Control{Label: c.Label, Tag: map[bool]string{true: "html", false: "button"}[c.IsPage]}, nil
}

func (b *board) Take(step archive.Action) (archive.Action, error) {
	if step.Do == explore.Click {
		b.moves = 0
	} else if strings.HasPrefix(step.Text, "Arrow") {
		b.moves++
	}
	return step, nil
}

func TestAGameKeepsALongRunOfMoves(t *testing.T) {
	for seed := range uint64(8) {
		g := NewWithT(t)
		found, err := search.Run(func(_ archive.Journey, use func(search.Session) error) error { return use(&board{}) }, search.Config{Seed: seed, Budget: 200})
		g.Expect(err).NotTo(HaveOccurred())
		longest := 0
		for _, journey := range found.Journeys {
			b := &board{}
			for _, step := range journey.Steps {
				_, _ = b.Take(step)
				longest = max(longest, b.moves)
			}
		}
		g.Expect(longest).To(BeNumerically(">=", 16), "seed %d", seed)
	}
}
