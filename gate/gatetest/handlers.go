package gatetest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/onsi/ginkgo/v2"

	"github.com/clonegate/clonegate/baseline"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/tempdir"
)

// handlerURL is the address of both sides, so that a page which prints its own host is the same on each.
const handlerURL = pass.HandlerOrigin + "/"

// CheckHandlers explores the app that reference serves, and holds copy to what it found, comparing by behaviour.
//
// Each journey gets a new handler, which its writes reach, so each handler needs data of its own. The functions are
// called from several goroutines at once. A handler that is an io.Closer is closed after its journey.
// It takes the options of baseline.Record and baseline.Check, and reports as Check does.
func CheckHandlers(ctx context.Context, reference, copy func() http.Handler, opts ...gate.Option) *gate.Report {
	ginkgo.GinkgoHelper()
	return hosted(ctx, handlerURL, func(ctx context.Context) (*gate.Report, error) {
		if reference == nil || copy == nil {
			return nil, errors.New("CheckHandlers needs a function for each side that makes its handler")
		}
		scratch, remove, err := tempdir.Make("clonegate-handlers-")
		if err != nil {
			return nil, err
		}
		defer remove()
		dir, covered := filepath.Join(scratch, "baseline"), testing.Coverage()
		recording, err := recordHandler(ctx, reference, dir, opts)
		if err != nil {
			return nil, fmt.Errorf("the reference: %w", err)
		}
		report, err := checkHandler(ctx, copy, dir, covered, opts)
		if err != nil {
			return nil, fmt.Errorf("the copy: %w", err)
		}
		report.Sides.Live = gate.Side{Name: "reference", URL: handlerURL}
		if report.Verdict == gate.Incomplete {
			report.Notes = slices.Compact(append(report.Notes, recording.Notes...))
		}
		report.Notes = append(report.Notes, searchNotes(recording)...)
		return report, nil
	})
}

// CheckHandlerGolden is CheckHandlers with the baseline golden, usually kept in testdata, in place of the reference.
// CLONEGATE_GOLDEN has it recorded, as for CheckGolden.
func CheckHandlerGolden(ctx context.Context, handler func() http.Handler, golden string, opts ...gate.Option) *gate.Report {
	ginkgo.GinkgoHelper()
	return hosted(ctx, handlerURL, func(ctx context.Context) (*gate.Report, error) {
		if handler == nil {
			return nil, errors.New("CheckHandlerGolden needs a function that makes the handler")
		}
		covered := testing.Coverage()
		records, err := mustRecord("baseline", golden)
		var recording *baseline.Recording
		if err == nil && records {
			recording, err = recordHandler(ctx, handler, golden, opts)
		}
		if err == nil && records {
			err = refuseInCI(golden)
		}
		if err != nil {
			return nil, err
		}
		report, err := checkHandler(ctx, handler, golden, covered, opts)
		if err == nil && records {
			report.Notes = slices.Concat([]string{golden + " was recorded; review and commit it"}, searchNotes(recording), report.Notes)
		}
		return report, err
	})
}

func searchNotes(recording *baseline.Recording) []string {
	if !recording.BudgetSpent {
		return nil
	}
	return []string{fmt.Sprintf("the search was still finding something new after %d steps; raise baseline.Budget for more", recording.Searched)}
}

// handlerOptions gives a command its share of the options, and refuses one that neither recording nor checking takes.
func handlerOptions(command settings.Command, handler func() http.Handler, opts []gate.Option) ([]gate.Option, error) {
	if _, err := settings.Gather(settings.Record|settings.Check, opts...); err != nil {
		return nil, settings.TermsOf(context.Background()).Error(err)
	}
	var given settings.Values
	given.Apply(opts...)
	return append(given.For(command), settings.Handler.To(handler), gate.Disposable()), nil
}

func recordHandler(ctx context.Context, handler func() http.Handler, dir string, opts []gate.Option) (*baseline.Recording, error) {
	opts, err := handlerOptions(settings.Record, handler, opts)
	if err != nil {
		return nil, err
	}
	return baseline.Record(ctx, handlerURL, dir, opts...)
}

// checkHandler takes the share of statements that had run before the journeys.
func checkHandler(ctx context.Context, handler func() http.Handler, dir string, covered float64, opts []gate.Option) (*gate.Report, error) {
	opts, err := handlerOptions(settings.Check, handler, opts)
	if err != nil {
		return nil, err
	}
	report, err := baseline.Check(ctx, dir, append(opts, gate.Against(handlerURL))...)
	if err != nil {
		return nil, err
	}
	if testing.CoverMode() != "" {
		note := fmt.Sprintf("of the Go statements that -cover counts, %.0f%% had run before these journeys, and %.0f%% after", 100*covered, 100*testing.Coverage())
		report.Notes = append(report.Notes, note)
		hostOf(ctx).log(note)
	}
	if len(report.SuggestedMasks) == 0 {
		for _, entry := range report.SuggestedAllows {
			report.Notes = append(report.Notes, "if this variation is expected, add "+allowingInGo(entry))
		}
	}
	return report, nil
}

func allowingInGo(entry gate.Allow) string {
	subject := fmt.Sprintf("Field: %q", entry.Field)
	if entry.Selector != "" {
		var kinds []string
		for _, kind := range entry.Kinds {
			kinds = append(kinds, fmt.Sprintf("%q", kind))
		}
		subject = fmt.Sprintf("Selector: %q, Kinds: []gate.Kind{%s}", entry.Selector, strings.Join(kinds, ", "))
	}
	return fmt.Sprintf(`gate.Allowing(gate.Allow{%s, Category: %q, Rationale: "WHY"})`, subject, entry.Category)
}
