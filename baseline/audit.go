package baseline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/judge"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/source"
	"github.com/clonegate/clonegate/internal/traffic/upstream"
)

// AuditReport says how many faults a baseline would notice.
type AuditReport struct {
	// Verdict is Pass if all were noticed, Fail if some were not, and Incomplete if some could not be measured.
	Verdict  gate.Verdict `json:"verdict"`
	Baseline string       `json:"baseline"`
	Noticed  int          `json:"noticed"`
	Mutants  int          `json:"mutants"`
	// Possible counts the faults that the mutants were drawn from.
	Possible int `json:"possible"`
	// With a survivor a check would pass, and with one that is unmeasured it would be INCOMPLETE.
	Survivors  []Mutant `json:"survivors"`
	Unmeasured []Mutant `json:"unmeasured"`
}

// Mutant is the app with one token changed.
type Mutant struct {
	source.Place
	From string `json:"from"`
	To   string `json:"to"`
	// Reached is true if a journey ran that code, or had an element that the style is for.
	Reached bool `json:"reached"`
}

// String gives the place and the change.
func (m Mutant) String() string {
	return fmt.Sprintf("%s:%d  %.60q to %.60q", m.File, m.Line, m.From, strings.TrimSpace(m.To))
}

// Percent is the share of the mutants that were noticed, rounded down.
func (r *AuditReport) Percent() int { return 100 * r.Noticed / max(1, r.Mutants) }

// Audit puts faults into the stored scripts and styles of the baseline in dir, and takes the journeys that reach each. It contacts no server.
func Audit(ctx context.Context, dir string, opts ...gate.Option) (_ *AuditReport, err error) {
	terms := settings.TermsOf(ctx)
	defer func() { err = terms.Error(err) }()
	o, err := judge.Gather(settings.Audit, terms, opts...)
	if err != nil {
		return nil, err
	}
	a, err := offline(dir, o)
	if err != nil {
		return nil, err
	}
	if err := a.setup.RequireVariants(a.Variants); err != nil {
		return nil, err
	}
	ctx, closeBrowser := chromium.Share(ctx)
	defer closeBrowser()
	h := a.newHunt(uint64(o.MutantSeed))
	if len(h.mutants) == 0 {
		return nil, errors.New(dir + " holds no script or style of the app's own to put a fault into")
	}
	if _, err := h.run(ctx, a.journeys); err != nil {
		return nil, err
	}
	return h.report(), nil
}

// offline opens a baseline as an app that only its stored responses stand for.
func offline(dir string, o *judge.Options) (*app, error) {
	b, err := Open(dir)
	if err != nil {
		return nil, err
	}
	o.Compare, o.Passes = judge.Behaviour, 1
	a, err := newApp(b, storedOrigin+b.Start, o)
	if err != nil {
		return nil, err
	}
	a.setup.Hosts = upstream.Hosts{Block: b.BlockHosts}
	if len(b.OnlyHosts) > 0 {
		a.setup.Hosts.Only = append(slices.Clone(b.OnlyHosts), a.address.Host)
	}
	return a, nil
}

func (h *hunt) report() *AuditReport {
	r := &AuditReport{Verdict: gate.Pass, Baseline: h.dir, Mutants: len(h.mutants), Possible: h.possible, Survivors: []Mutant{}, Unmeasured: []Mutant{}}
	for _, m := range h.mutants {
		found := Mutant{m.Place(), m.From, m.To, m.reached.Load()}
		switch {
		case m.noticed.Load():
			r.Noticed++
		case m.unmeasured.Load():
			r.Unmeasured, r.Verdict = append(r.Unmeasured, found), gate.Worst(r.Verdict, gate.Incomplete)
		default:
			r.Survivors, r.Verdict = append(r.Survivors, found), gate.Fail
		}
	}
	for _, list := range [][]Mutant{r.Survivors, r.Unmeasured} {
		slices.SortStableFunc(list, func(a, b Mutant) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	}
	return r
}
