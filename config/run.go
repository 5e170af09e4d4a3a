package config

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/internal/sys/shard"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

// RunOptions change how a file is run. The zero value gates every page and keeps no archive.
type RunOptions struct {
	// Shard is "I/N": every N-th gate, from the I-th.
	Shard string
	// PartialOK lets a shard pass on its own pages. Merge still needs every page.
	PartialOK bool
	// Options win over the file's settings. With gate.Out, each page that has no Against keeps its archive inside that directory.
	Options []gate.Option
}

// Run gates each page in each of its viewports, one after another in warm browsers.
// A page that gives no verdict does not stop the others, and is in the report.
func (f *File) Run(ctx context.Context, options RunOptions) (*Report, error) {
	part, err := shard.Parse(options.Shard)
	if err != nil {
		return nil, err
	}
	gates, overrides := f.gates(options.Options), given(options.Options)
	misfit := func(p Page) bool {
		return p.Path == "" && len(f.Pages) > 1 || p.Path != "" && !strings.Contains(overrides.Against, "://")
	}
	switch {
	case overrides.Against != "" && slices.ContainsFunc(gates, misfit):
		return nil, wording.Errorf("%v can stand for many pages only if it is a URL and each page has a path; give each page its own against in the config", settings.Against)
	case len(gates) == 0:
		return nil, fmt.Errorf("%s lists no pages; add some under pages, or name a TARGET", f.path)
	case options.PartialOK && options.Shard == "":
		return nil, wording.Errorf("%v applies only to a shard; add %v, or leave it out", wording.Setting("partialOk"), wording.Setting("shard"))
	case overrides.Out != "" && !slices.ContainsFunc(gates, func(p Page) bool { return p.Against == "" }):
		return nil, wording.Errorf("%v would keep nothing, because every page has an against and none is captured; leave it out", settings.Out)
	}
	ctx, closeBrowser := chromium.Share(ctx)
	defer closeBrowser()
	report := &Report{Version: formatVersion, Plan: f.plan(gates), Shard: options.Shard}
	for i, page := range gates {
		result := Result{Name: page.Name, Verdict: NotRun, Allow: page.Allow}
		if part.Takes(uint64(i)) {
			announce := func(message string) { progress.Report(ctx, "%d of %d, %s: %s", i+1, len(gates), page.Name, message) }
			result.check(progress.With(ctx, announce), page, func(v *settings.Values) { v.Out = archiveDir(overrides.Out, i, page) })
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		report.Pages = append(report.Pages, result)
	}
	report.conclude(options.PartialOK)
	return report, nil
}

func (r *Result) check(ctx context.Context, page Page, last gate.Option) {
	options := append(page.Options(), last)
	report, err := gate.Check(ctx, page.address(page.Target), options...)
	if err != nil {
		r.Verdict, r.Error = gate.NoVerdict, err.Error()
		return
	}
	r.Verdict, r.Report = report.Verdict, report
	// Screenshots of hundreds of pages would fill the memory, and of a page that passed the last is enough.
	for i := 0; report.Verdict == gate.Pass && i < len(report.Timeline)-1; i++ {
		report.Timeline[i].Screenshots = gate.Both[[]byte]{}
	}
}

// gates gives a page for each viewport of each page, under a name of its own.
func (f *File) gates(overrides []gate.Option) (gates []Page) {
	taken := map[string]int{}
	add := func(page Page) {
		if taken[page.Name]++; taken[page.Name] > 1 {
			page.Name += fmt.Sprintf(" (%d)", taken[page.Name])
		}
		gates = append(gates, page)
	}
	for _, page := range f.Pages {
		page.Apply(overrides...)
		target := page.Target
		if !strings.Contains(target, "://") {
			target = filepath.Base(target)
		}
		page.Name = cmp.Or(page.Name, redact.URL(cmp.Or(page.Path, target)))
		if len(page.Viewports) <= 1 {
			add(page)
			continue
		}
		for _, viewport := range page.Viewports {
			one := page
			one.Name = page.Name + " at " + viewport.String()
			one.Apply(gate.Viewport(viewport.Width, viewport.Height))
			add(one)
		}
	}
	return gates
}

// plan is the same for the shards of one run. It leaves addresses out, since each shard may start its own server.
func (f *File) plan(gates []Page) string {
	hash := sha256.New()
	hash.Write(f.digest[:])
	for _, page := range gates {
		fmt.Fprintln(hash, page.Viewports, page.Compare, page.Passes, page.MeasurePerturbation, page.Against == "")
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}

var unfitForAPath = regexp.MustCompile(`^https?://|[^A-Za-z0-9]+`)

func archiveDir(out string, index int, page Page) string {
	if out == "" || page.Against != "" {
		return ""
	}
	name := fmt.Sprintf("%d %s", index+1, unfitForAPath.ReplaceAllString(page.Name, " "))
	return filepath.Join(out, strings.Join(strings.Fields(name[:min(len(name), 80)]), "-")+".archive")
}
