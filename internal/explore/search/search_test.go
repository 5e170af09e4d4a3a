package search_test

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/explore/search"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "40", "rapid.nofailfile": "true"} {
		_ = flag.Set(name, value)
	}
	m.Run()
}

// machine is a made-up app. Each button of a state leads to another state, by a block of its own.
type machine struct {
	next [][]int
	// steps counts all that have been taken, and ran holds the blocks that have.
	steps int
	ran   map[uint64]bool
}

type visit struct {
	*machine
	state int
	block []uint64
}

func label(state, button int) string { return fmt.Sprintf("#s%db%d", state, button) }

func (m *machine) visit(_ archive.Journey, use func(search.Session) error) error {
	return use(&visit{machine: m})
}

func (v *visit) Sight() search.Sight {
	sight := search.Sight{Address: "/", Parts: map[string]string{"main": fmt.Sprint(v.state)}, Blocks: v.block, Performed: true}
	for button := range v.next[v.state] {
		sight.Controls = append(sight.Controls, explore.Candidate{ID: 10*v.state + button + 1, Label: label(v.state, button), Clickable: true})
	}
	return sight
}

func (v *visit) Describe(c explore.Candidate) (*archive.Control, error) {
	return &archive.Control{Label: c.Label}, nil
}

func (v *visit) Take(step archive.Action) (archive.Action, error) {
	v.steps, v.block = v.steps+1, nil
	for button, to := range v.next[v.state] {
		if step.On != nil && step.On.Label == label(v.state, button) {
			v.block = []uint64{uint64(10*v.state + button + 1)}
			v.ran[v.block[0]], v.state = true, to
			break
		}
	}
	return step, nil
}

func machineOf(t *rapid.T) [][]int {
	states := rapid.IntRange(1, 7).Draw(t, "states")
	return rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, states-1), 0, 3), states, states).Draw(t, "next")
}

func run(g Gomega, next [][]int, config search.Config) (search.Result, *machine) {
	m := &machine{next: next, ran: map[uint64]bool{}}
	result, err := search.Run(m.visit, config)
	g.Expect(err).NotTo(HaveOccurred())
	return result, m
}

func TestKeptJourneysRunEveryBlockThatCanBeReached(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, next := NewWithT(t), machineOf(t)
		result, _ := run(g, next, search.Config{Seed: rapid.Uint64().Draw(t, "seed"), Budget: 600})
		reachable, states := map[uint64]bool{}, []int{0}
		for i := 0; i < len(states); i++ {
			for button, to := range next[states[i]] {
				reachable[uint64(10*states[i]+button+1)] = true
				if !slices.Contains(states, to) {
					states = append(states, to)
				}
			}
		}
		replay := &machine{next: next, ran: map[uint64]bool{}}
		for _, journey := range result.Journeys {
			v := &visit{machine: replay}
			for _, step := range journey.Steps {
				_, _ = v.Take(step)
			}
		}
		g.Expect(replay.ran).To(Equal(reachable))
	})
}

func TestTheSameSeedFindsTheSameJourneys(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, next, config := NewWithT(t), machineOf(t), search.Config{Seed: rapid.Uint64().Draw(t, "seed"), Budget: 200}
		first, _ := run(g, next, config)
		second, _ := run(g, next, config)
		g.Expect(second).To(Equal(first))
	})
}

func TestABudgetCountsSteps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, budget := NewWithT(t), rapid.IntRange(0, 40).Draw(t, "budget")
		result, _ := run(g, machineOf(t), search.Config{Seed: 1, Budget: budget})
		// What has been begun is finished: the way to a state, or a run of clicks.
		g.Expect(result.Steps).To(BeNumerically("<=", budget+30))
	})
}

func TestKnownJourneysAreKept(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, next := NewWithT(t), machineOf(t)
		first, _ := run(g, next, search.Config{Seed: 1, Budget: 100})
		second, _ := run(g, next, search.Config{Seed: 2, Budget: 100, Known: first.Journeys})
		for _, journey := range first.Journeys {
			g.Expect(second.Journeys).To(ContainElement(Satisfy(journey.Begins)))
		}
	})
}
