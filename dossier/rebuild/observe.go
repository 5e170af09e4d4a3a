package rebuild

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/derive"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/inputs"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/sandbox"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
)

// watch starts the app with its code instrumented, and derives scenarios from it.
func (s *study) watch(ctx context.Context, app *sandbox.Workspace, walks int) ([]*scenario.Scenario, error) {
	if err := app.Preload("watch.cjs", inputs.Watcher); err != nil {
		return nil, err
	}
	app.Overlay = s.source.Instrument()
	defer func() {
		app.Overlay = nil
		_ = app.Preload("watch.cjs", nil)
	}()
	if err := app.Start(ctx); err != nil {
		return nil, fmt.Errorf("the app did not start: %w", err)
	}
	return s.explore(ctx, app, walks, func() (trace inputs.Trace) {
		text, _ := os.ReadFile(app.Scratch(inputs.TraceFile))
		_ = json.Unmarshal(text, &trace) // Without a trace the search has only the answer.
		return trace
	})
}

func (s *study) explore(ctx context.Context, app scenario.Server, walks int, trace func() inputs.Trace) ([]*scenario.Scenario, error) {
	tests, err := derive.Explore(ctx, derive.Subject{App: app, Routes: s.routes, Source: s.source, Trace: trace, Accounts: s.config.Accounts, Secrets: s.secrets, Walks: walks})
	for _, route := range s.routes {
		route.Missing = s.masker.Mask(route.Missing)
	}
	return tests, err
}

// raiseCases puts what the scenarios showed into the dossier, and fails while one of its cases is open.
func (s *study) raiseCases(tests []*scenario.Scenario) (err error) {
	var seen []dossier.Observation
	for _, test := range tests {
		if test.Raises != "" && !slices.ContainsFunc(seen, func(o dossier.Observation) bool { return o.Kind == test.Raises && o.Route == test.Route }) {
			seen = append(seen, dossier.Observation{Kind: test.Raises, Route: test.Route, Example: s.masker.Mask(test.Name)})
		}
	}
	if s.state, err = dossier.Observe(s.state.Root, seen); err != nil {
		return err
	}
	return openCases(s.state.Open())
}

// withoutBugs leaves out the scenarios that show what was decided to be a bug. The rest of their routes stays pinned.
func (s *study) withoutBugs(tests []*scenario.Scenario) []*scenario.Scenario {
	return slices.DeleteFunc(tests, func(test *scenario.Scenario) bool {
		return slices.ContainsFunc(s.state.Cases, func(c dossier.Case) bool {
			return c.Decision == dossier.Bug && c.Observed == test.Raises && c.Observed != "" && slices.Contains(c.Routes, test.Route)
		})
	})
}
