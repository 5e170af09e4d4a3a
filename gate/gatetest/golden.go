package gatetest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/onsi/ginkgo/v2"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/suite"
)

// CheckGolden is Check with the archive golden, usually kept in testdata, as the reference and url as the copy.
//
// A missing golden gives no verdict. CLONEGATE_GOLDEN=record captures those that are missing, and
// CLONEGATE_GOLDEN=update all of them. The report then compares the page with its new capture, and only a
// PASS is stored. Where CI is set, a check that records gives no verdict, as nothing was held against a golden.
func CheckGolden(ctx context.Context, url, golden string, opts ...gate.Option) *gate.Report {
	ginkgo.GinkgoHelper()
	return hosted(ctx, url, func(ctx context.Context) (*gate.Report, error) {
		golden := filepath.Clean(golden)
		records, err := mustRecord("archive", golden)
		if err != nil {
			return nil, err
		}
		if records {
			return recordGolden(ctx, url, golden, opts)
		}
		return gate.Check(ctx, golden, append(slices.Clone(opts), gate.Against(url))...)
	})
}

// mustRecord reads CLONEGATE_GOLDEN, and refuses a golden of some kind that is missing and is not to be recorded.
func mustRecord(kind, golden string) (bool, error) {
	_, err := os.Stat(golden)
	missing := errors.Is(err, fs.ErrNotExist)
	switch mode := strings.ToLower(strings.TrimSpace(os.Getenv(suite.GoldenVar))); {
	case !slices.Contains([]string{"", suite.RecordGoldens, suite.UpdateGoldens}, mode):
		return false, fmt.Errorf("%s is %q; give record or update, or unset it", suite.GoldenVar, mode)
	case mode == suite.UpdateGoldens, mode == suite.RecordGoldens && missing:
		return true, nil
	case missing:
		return false, fmt.Errorf("the golden %s %s is missing; record it with %s=record, and commit it", kind, golden, suite.GoldenVar)
	}
	return false, nil
}

func refuseInCI(golden string) error {
	if ci := strings.ToLower(os.Getenv("CI")); ci != "" && ci != "false" && ci != "0" {
		return fmt.Errorf("%s was recorded, and in CI that is no check; commit it, and run without %s", golden, suite.GoldenVar)
	}
	return nil
}

func recordGolden(ctx context.Context, url, golden string, opts []gate.Option) (*gate.Report, error) {
	var report *gate.Report
	err := archive.Replace(golden, func(fresh string) (keep bool, err error) {
		report, err = gate.Check(ctx, url, append(slices.Clone(opts), gate.Out(fresh))...)
		return err == nil && report.Verdict == gate.Pass, err
	})
	if err != nil {
		return nil, err
	}
	if report.Verdict != gate.Pass {
		report.Archive, report.Sides.Replay.Archive = "", ""
		report.Notes = slices.Insert(report.Notes, 0, golden+" was not written, because the page does not replay faithfully")
		return report, nil
	}
	if err := refuseInCI(golden); err != nil {
		return nil, err
	}
	report.Archive, report.Sides.Replay.Archive = golden, golden
	report.Notes = slices.Insert(report.Notes, 0, golden+" was recorded; review and commit it")
	return report, nil
}
