package rebuild

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/pack"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/pages"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/sandbox"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/sys/progress"
)

const maxFindings = 20

// gatePages holds each page against its archive. A gate that gives no verdict leaves the page unproven.
func (v *Verification) gatePages(ctx context.Context, root, url string, gated []pack.GatedPage, storageState string) error {
	for _, page := range gated {
		progress.Report(ctx, "gating %s", page.Path)
		if page.StorageState != "" {
			page.StorageState = cmp.Or(storageState, page.StorageState)
		}
		// A dev server's first render of a page can outlast the gate's patience. Only a gate that gave no verdict is run again.
		_ = sandbox.Await(ctx, http.MethodGet, url+page.Path)
		report, err := gatePage(ctx, root, url, page)
		if err != nil && ctx.Err() == nil {
			report, err = gatePage(ctx, root, url, page)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			v.Unproven = append(v.Unproven, fmt.Sprintf("The page %s could not be gated: %v", page.Path, err))
			continue
		}
		result := PageResult{Path: page.Path, Verdict: report.Verdict}
		fields := slices.Concat(report.Residual, report.Unstable, report.Unobserved)
		for _, field := range fields[:min(len(fields), maxFindings)] {
			finding := fmt.Sprintf("%s: %q in the original, %q in the rebuild", field.Field, field.Live, field.Replay)
			if field.Note != "" {
				finding += " (" + field.Note + ")"
			}
			result.Findings = append(result.Findings, finding)
		}
		switch v.Pages = append(v.Pages, result); report.Verdict {
		case gate.Pass:
		case gate.Fail:
			v.Failed = append(v.Failed, fmt.Sprintf("The page %s differs from its archive.", page.Path))
		default:
			v.Unproven = append(v.Unproven, fmt.Sprintf("The gate on the page %s is INCOMPLETE.", page.Path))
		}
	}
	return nil
}

func gatePage(ctx context.Context, root, url string, page pack.GatedPage) (*gate.Report, error) {
	driving, done, err := pages.Driving(url, page.StorageState)
	if err != nil {
		return nil, err
	}
	defer done()
	options := []gate.Option{gate.Driving(driving), gate.Against(url + page.Path), gate.Compare(gate.Visible)}
	for _, selector := range page.Dynamic {
		options = append(options, gate.Allowing(gate.Allow{
			Selector: selector, Kinds: []gate.Kind{gate.Text, gate.Layout, gate.Pixels},
			Category: "server-variation", Rationale: "The original's own text here differed between loads.",
		}))
	}
	return gate.Check(ctx, filepath.Join(root, page.Archive), options...)
}
