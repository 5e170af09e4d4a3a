package rebuild

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/derive"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/pack"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/pages"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/record"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/sandbox"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/sys/progress"
)

// Comparison is the result of [Compare].
type Comparison struct {
	Verdict gate.Verdict `json:"verdict"`
	// Sequences counts those that were sent to both sides.
	Sequences int          `json:"sequences"`
	Residual  []Difference `json:"residual"`
	// Unproven is what could not be compared. It rules out a PASS.
	Unproven []Gap `json:"unproven"`
}

// Difference is a part of an answer in which the copy is not like the reference.
type Difference struct {
	// Route is the one that answers the last of Requests, which is the shortest sequence found.
	Route    string   `json:"route"`
	Requests []string `json:"requests"`
	// Field is the part, such as body.title. Live is what the reference has there, and Replay what the copy has.
	Field  string `json:"field"`
	Live   string `json:"live"`
	Replay string `json:"replay"`
}

const (
	comparedWalks       = 24
	differencesPerRoute = 5
)

// running is a server that someone else has started.
type running string

func (r running) Address() string { return string(r) }

func (r running) Start(ctx context.Context) error {
	if err := sandbox.Await(ctx, http.MethodGet, string(r)+"/no-such-path"); err != nil {
		return fmt.Errorf("nothing answers at %s; start the app there, and if a request ended it, under something that starts it again: %w", r, err)
	}
	return nil
}

// Compare sends the same sequences of requests to the app in dir, which runs at reference, and to a rebuild in any language.
// It creates, changes and deletes data on both. An error means that there is no verdict.
func Compare(ctx context.Context, dir, reference, rebuild string) (*Comparison, error) {
	live, replay := running(strings.TrimSuffix(reference, "/")), running(strings.TrimSuffix(rebuild, "/"))
	for _, address := range []string{reference, rebuild} {
		if parsed, err := url.Parse(address); err != nil || parsed.Host == "" || !strings.HasPrefix(parsed.Scheme, "http") {
			return nil, fmt.Errorf("%q is not the address of a server; write it as http://localhost:3000", address)
		}
	}
	if live == replay {
		return nil, errors.New("the reference and the copy have the same address; give each its own")
	}
	s, err := newStudy(ctx, dir, Options{})
	if err != nil {
		return nil, err
	}
	if err := errors.Join(live.Start(ctx), replay.Start(ctx)); err != nil {
		return nil, err
	}
	s.pages = pages.Find(ctx, live.Address(), s.routes, s.config.Pages, s.login)
	tests, err := s.sequences(ctx, live)
	if err == nil {
		err = record.Record(ctx, live, tests)
	}
	if err != nil {
		return nil, err
	}
	facts := s.facts("\x00")
	facts.OtherData, s.vision = true, nil
	tests = s.expect(ctx, tests, facts)
	result := &Comparison{Verdict: gate.Pass, Residual: []Difference{}, Unproven: []Gap{}}
	for _, unproven := range (&pack.Package{State: s.state, Routes: s.routes, Tests: map[string][]*scenario.Scenario{pack.Visible: tests}}).Unproven() {
		result.Verdict, result.Unproven = gate.Incomplete, append(result.Unproven, Gap(unproven))
	}
	record.Fill(ctx, replay, tests, 3)
	slices.SortStableFunc(tests, func(a, b *scenario.Scenario) int { return len(a.Steps) - len(b.Steps) })
	c := &comparer{s, ctx, live, replay, facts}
	for _, test := range tests {
		result.Sequences++
		progress.Report(ctx, "comparing sequence %d of %d", result.Sequences, len(tests))
		found := c.differs(test)
		if found == nil {
			continue
		}
		ofRoute := slices.DeleteFunc(slices.Clone(result.Residual), func(d Difference) bool { return d.Route != cmp.Or(found.Step.Route, test.Route, "GET /*") })
		if len(ofRoute) < differencesPerRoute && !slices.ContainsFunc(ofRoute, func(d Difference) bool {
			return d.Field == found.Field && (d.Field != "status" || d.Live == found.Want && d.Replay == found.Got)
		}) {
			result.Verdict, result.Residual = gate.Fail, append(result.Residual, c.shortest(test, found))
		}
		if found.Run.Unanswered() && replay.Start(ctx) != nil {
			break
		}
	}
	return result, ctx.Err()
}

// sequences prefers to search in a scratch copy, which can be watched and may crash. What does not work there is searched for in the reference.
func (s *study) sequences(ctx context.Context, live running) (tests []*scenario.Scenario, err error) {
	if app, err := s.open(ctx); err == nil {
		if app.Start(ctx) == nil && len(app.Denied().Connections) == 0 {
			tests, _ = s.watch(ctx, app, comparedWalks)
		}
		app.Close()
	}
	tests = slices.DeleteFunc(tests, func(test *scenario.Scenario) bool { return !s.route(test.Route).Works && test.Route != "" })
	if len(tests) == 0 || slices.ContainsFunc(s.routes, func(route *derive.Route) bool { return route.Missing != "" }) {
		more, err := s.explore(ctx, live, comparedWalks, nil)
		if err != nil {
			return nil, err
		}
		tests = append(tests, more...)
	}
	for _, test := range tests {
		test.Runs = nil
	}
	for _, page := range s.pages {
		tests = append(tests, page.Test)
	}
	return s.withoutBugs(tests), nil
}

type comparer struct {
	*study
	ctx          context.Context
	live, replay running
	facts        record.Facts
}

// differs returns a difference that shows twice, since a made-up value can meet an earlier one by chance.
func (c *comparer) differs(test *scenario.Scenario) (found *record.Mismatch) {
	for range 2 {
		run := scenario.Play(c.ctx, c.replay.Address(), test.Steps, true)
		if found = record.Match(test, run, pages.Lacks); found == nil || run.Unanswered() {
			break
		}
	}
	return found
}

// shortest drops the requests without which the reference answers with the same statuses, and the copy still differs in the same place.
func (c *comparer) shortest(test *scenario.Scenario, found *record.Mismatch) Difference {
	last := found.Step
	before := explore.Shorten(test.Steps[:slices.Index(test.Steps, last)], 30, func(steps []*scenario.Step) bool {
		shorter := &scenario.Scenario{Steps: append(slices.Clone(steps), last)}
		for range 3 {
			run := scenario.Play(c.ctx, c.live.Address(), shorter.Steps, true)
			if run.Dangles || slices.ContainsFunc(shorter.Steps, func(step *scenario.Step) bool {
				return run.Responses[step].Status != test.Runs[0].Responses[step].Status
			}) {
				return false
			}
			shorter.Runs = append(shorter.Runs, run)
		}
		record.Expect([]*scenario.Scenario{shorter}, c.facts)
		again := c.differs(shorter)
		if again == nil || again.Step != last || again.Field != found.Field || found.Run.Unanswered() {
			return false
		}
		found = again
		return true
	})
	difference := Difference{Route: cmp.Or(last.Route, test.Route, "GET /*"), Field: found.Field, Live: c.masker.Mask(found.Want), Replay: c.masker.Mask(found.Got)}
	for _, step := range append(slices.Clone(before), last) {
		address, body, _ := found.Run.Request(step)
		request := strings.TrimSpace(step.Method + " " + address + " " + body)
		for _, header := range step.Headers {
			request += " (with " + header.Key + ")"
		}
		if step.Repeat > 0 {
			request += fmt.Sprintf(" (%d times)", step.Repeat)
		}
		difference.Requests = append(difference.Requests, c.masker.Mask(request))
	}
	return difference
}
