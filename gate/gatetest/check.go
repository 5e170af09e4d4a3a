package gatetest

import (
	"context"
	"errors"

	"github.com/onsi/ginkgo/v2"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/suite"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/reports/gatereport"
)

// Check is gate.Check on the shared browser. It stops when ctx does, so give it the spec's context, or For(t).
//
// It attaches the verdict, the coverage and the paths of its artefacts as a report entry named "clonegate". If the
// spec fails, the reports, the screenshots and the capture are kept under CLONEGATE_ARTEFACTS or the temporary directory.
//
// A check that gives no verdict fails the spec. In a plain test without For, there is no test to fail: the report's
// Verdict is then empty, its Notes say why, and every matcher refuses it. To expect an error, call gate.Check with Context.
func Check(ctx context.Context, target string, opts ...gate.Option) *gate.Report {
	ginkgo.GinkgoHelper()
	return hosted(ctx, target, func(ctx context.Context) (*gate.Report, error) {
		return gate.Check(ctx, target, opts...)
	})
}

// hosted runs check for the spec or test that ctx belongs to.
func hosted(ctx context.Context, target string, check func(ctx context.Context) (*gate.Report, error)) *gate.Report {
	ginkgo.GinkgoHelper()
	h := hostOf(ctx)
	var report *gate.Report
	kept, err := newArtefacts(h)
	if err == nil {
		report, err = check(pass.WithKeepDir(Context(ctx), kept.archive()))
	}
	if err != nil {
		if cause := context.Cause(ctx); cause != nil && !errors.Is(err, cause) {
			err = errors.Join(cause, err)
		}
		h.attach(suite.Check{Target: redact.URL(target), Verdict: gate.NoVerdict, Summary: err.Error()})
		h.fail(err)
		return &gate.Report{Notes: []string{err.Error()}}
	}
	kept.report.Store(report)
	h.attach(suite.Check{
		Target: redact.URL(target), Verdict: report.Verdict, Summary: gatereport.Summary(report),
		Coverage: report.Coverage, NothingFound: report.NothingFound, Archive: report.Archive, Artefacts: kept.dir,
	})
	return report
}
