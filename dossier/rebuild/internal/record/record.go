// Package record plays scenarios again in other orders and states, and keeps what the recordings agree on.
package record

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
	"github.com/clonegate/clonegate/internal/sys/progress"
)

const (
	// randomRuns more recordings make it unlikely that a draw by lot looks steady.
	randomRuns  = 14
	maxRestarts = 10
)

// Record adds three recordings to each scenario: on a fresh server, and twice in shuffled order
// on one that holds other data. What is steady across them does not depend on a test's place in the run.
func Record(ctx context.Context, app scenario.Server, scenarios []*scenario.Scenario) error {
	if len(scenarios) == 0 {
		return nil
	}
	order := slices.Clone(scenarios)
	// Those that read come first, to see the app as a test that is run alone would.
	slices.SortStableFunc(order, func(a, b *scenario.Scenario) int { return cmp.Compare(freshness(a), freshness(b)) })
	shuffler := rand.New(rand.NewPCG(1, 2))
	restarts := 0
	if err := app.Start(ctx); err != nil {
		return err
	}
	for pass := range 3 {
		Fill(ctx, app, scenarios, pass)
		for i, s := range order {
			progress.Report(ctx, "recording %d of 3: test %d of %d", pass+1, i+1, len(order))
			times := 1
			if s.Random && pass == 2 {
				times += randomRuns
			}
			for range times {
				s.Runs = append(s.Runs, scenario.Play(ctx, app.Address(), s.Steps, true))
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
			// After a request that deletes everything, the later recordings would all see an empty app.
			if slices.ContainsFunc(s.Steps, func(step *scenario.Step) bool { return step.Method == "DELETE" && len(step.Path) == 1 }) {
				Fill(ctx, app, scenarios, pass)
			}
			if s.Runs[len(s.Runs)-1].Unanswered() {
				if restarts++; restarts > maxRestarts {
					return fmt.Errorf("the app stopped answering %d times, last during %q", restarts, s.Name)
				}
				if err := app.Start(ctx); err != nil {
					return err
				}
			}
		}
		shuffler.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	}
	return nil
}

// Fill leaves other data in the app, by playing each plain write so many times.
func Fill(ctx context.Context, app scenario.Server, scenarios []*scenario.Scenario, times int) {
	for _, s := range slices.Repeat(scenarios, times) {
		if s.Filler {
			scenario.Play(ctx, app.Address(), s.Steps, false)
		}
	}
}

func freshness(s *scenario.Scenario) int {
	switch {
	case s.Writes() == 0:
		return 0
	case s.Writes() < 10 && !s.Steps[len(s.Steps)-1].Writes():
		return s.Writes()
	}
	return 10 + s.Writes()
}
