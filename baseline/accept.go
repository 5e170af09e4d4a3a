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
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/source"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

// Acceptance says what Accept has done.
type Acceptance struct {
	Baseline string `json:"baseline"`
	// Accepted are the causes that no longer fail, and Remaining those that still do.
	Accepted  []gate.Cause `json:"accepted"`
	Remaining []gate.Cause `json:"remaining"`
	// Recording is set if none remained, so that the build was recorded as the new baseline.
	Recording *Recording `json:"recording,omitempty"`
}

// Accept says that some causes of a check are meant: those with the given ids, or with none all of them.
// While others remain, it stores these as expected differences from the old build. Once none remains, it records the new one.
func Accept(ctx context.Context, dir string, ids []string, opts ...gate.Option) (_ *Acceptance, err error) {
	terms := settings.TermsOf(ctx)
	defer func() { err = terms.Error(err) }()
	ctx, closeBrowser := chromium.Share(ctx)
	defer closeBrowser()
	c, err := check(ctx, dir, settings.Accept, opts)
	if err != nil {
		return nil, err
	}
	result := &Acceptance{Baseline: dir, Accepted: []gate.Cause{}, Remaining: []gate.Cause{}}
	var known []string
	for _, cause := range c.report.Causes {
		known = append(known, cause.ID)
		if len(ids) == 0 || slices.Contains(ids, cause.ID) {
			result.Accepted = append(result.Accepted, cause)
		} else {
			result.Remaining = append(result.Remaining, cause)
		}
	}
	if at := slices.IndexFunc(ids, func(id string) bool { return !slices.Contains(known, id) }); at >= 0 {
		return nil, fmt.Errorf("this build has no cause %.40q, so nothing was accepted; its causes are: %s", ids[at], cmp.Or(strings.Join(known, ", "), "none"))
	}
	if len(result.Remaining) == 0 {
		if slices.ContainsFunc(c.journeys, func(j *journey) bool { return j.writes }) && !c.Disposable {
			return nil, wording.Errorf("the baseline holds the server's answers to writes, which would be lost; if the server's data may change, add %v", settings.Disposable)
		}
		result.Recording, err = record(ctx, c.Against, dir, c.Options)
		return result, err
	}
	if err := c.expect(ctx, result); err != nil {
		return nil, err
	}
	_, err = c.write()
	return result, err
}

// expect stores, in each journey that shows an accepted cause, what differs once the remaining causes are taken away.
func (c *checker) expect(ctx context.Context, decision *Acceptance) error {
	without, meant := pass.Patch{}, pass.Patch{}
	for _, cause := range decision.Accepted {
		meant = meant.With(c.undo[cause.ID])
	}
	for _, cause := range decision.Remaining {
		without = without.With(c.undo[cause.ID])
	}
	untraced := slices.DeleteFunc(slices.Clone(decision.Remaining), func(cause gate.Cause) bool { return c.undo[cause.ID] != nil })
	trials, compared := c.trials, len(c.trials)
	if c.stop != nil {
		trials = slices.Concat(trials, c.stop.left)
	}
	return each(ctx, len(trials), "accepting", func(ctx context.Context, i int) error {
		t := trials[i]
		in := func(causes []gate.Cause) (fields []gate.Field) {
			for _, cause := range causes {
				fields = append(fields, slices.DeleteFunc(slices.Clone(cause.Differences), func(f gate.Field) bool { return f.Journey != t.Journey.Name })...)
			}
			return fields
		}
		if i >= compared {
			if err := c.take(ctx, t); err != nil {
				return err
			}
		}
		// A cause does not list a journey that the check left out, nor one in which another cause changed the same field first.
		isServed := t.Report.Verdict == gate.Fail && slices.ContainsFunc(t.Replay[0].Files, func(file *source.File) bool { return meant[file] != nil })
		if len(in(decision.Accepted)) == 0 && (!isServed || len(in(untraced)) > 0) {
			return nil
		}
		spec := c.pair.Copy(t.Journey)
		spec.Patch = without
		result, err := pass.Run(ctx, spec)
		if err != nil {
			return err
		}
		if result.Stopped != nil {
			return errors.Join(errors.New("nothing was accepted"), result.Stopped)
		}
		found := c.evidenceOf(t.Live[:1], result)
		found.Variables = t.stored.variables
		t.stored.expected = judge.Differences(found, c.Options, in(untraced))
		return nil
	})
}
