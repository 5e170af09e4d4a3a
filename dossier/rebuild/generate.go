package rebuild

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/guard"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/pack"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/sandbox"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

// Options are the choices of [Generate]. How the app is started is in its .dossier/config.json.
type Options struct {
	// StorageState is a Playwright storage state, with which pages behind a login are reached.
	StorageState string
	// Program is the clonegate that the package's hooks run. The default is the one on PATH.
	Program string
}

// OutputDir returns where Generate writes the package for the app in dir: beside it, never inside it.
func OutputDir(dir string) string {
	dir, _ = filepath.Abs(dir)
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	return dir + "-rebuild"
}

// Generate writes the rebuild package of the app in dir, whole or not at all.
//
// It refuses without evidence, while a case is open, also one that the running app has just raised, and over an existing folder. An app that
// cannot be run is not an error: its contracts are written, and the result has a Warning.
func Generate(ctx context.Context, dir string, options Options) (*Result, error) {
	s, err := newStudy(ctx, dir, options)
	if err != nil {
		return nil, err
	}
	output := OutputDir(s.state.Root)
	// What the last run observed may have been mended since, so this run looks again.
	if err := cmp.Or(vacant(output), openCases(slices.DeleteFunc(s.state.Open(), func(c dossier.Case) bool { return c.Observed != "" }))); err != nil {
		return nil, err
	}
	if s.staging, err = os.MkdirTemp(filepath.Dir(output), "."+filepath.Base(output)+"-partial-"); err != nil {
		return nil, fmt.Errorf("cannot write beside the app: %w", err)
	}
	defer os.RemoveAll(s.staging)

	failure := s.run(ctx)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if errors.Is(failure, sandbox.ErrUnconfined) || errors.As(failure, new(refusal)) {
		return nil, failure
	}
	p := &pack.Package{
		State: s.state, Repo: s.repo, Routes: s.routes, Pages: s.pages, Tests: s.sorted(), Settings: s.settings,
		Program: cmp.Or(options.Program, "clonegate"), DeniedWrites: s.deniedWrites,
	}
	if failure != nil {
		p.NoTests = s.masker.Mask(failure.Error())
	}
	progress.Report(ctx, "writing the package")
	if _, err := p.Write(s.staging); err != nil {
		return nil, err
	}
	if err := cmp.Or(os.Chmod(s.staging, 0o755), vacant(output)); err != nil {
		return nil, err
	}
	if err := os.Rename(s.staging, output); err != nil {
		return nil, err
	}
	return s.result(output, p), nil
}

// refusal is a failure after which no package is written.
type refusal struct{ error }

func openCases(open []dossier.Case) error {
	if len(open) == 0 {
		return nil
	}
	var list strings.Builder
	for _, c := range open[:min(len(open), 10)] {
		fmt.Fprintf(&list, "\n  %s  %s", c.ID, c.Title)
	}
	return wording.Errorf("%[2]d of the cases are still open; answer them with %[1]v, and generate again:%[3]s", wording.Command("clonegate dossier resolve"), len(open), &list)
}

func vacant(output string) error {
	for _, dir := range []string{output, guard.SealedDir(output)} {
		if _, err := os.Lstat(dir); err == nil {
			return fmt.Errorf("%s already exists and may hold someone's work; move or remove it first", dir)
		}
	}
	return nil
}

// sorted puts each test in its folder. A route keeps no held-out test unless it has a visible one.
func (s *study) sorted() map[string][]*scenario.Scenario {
	folders := map[string][]*scenario.Scenario{}
	for _, test := range s.tests {
		folder := pack.Visible
		switch {
		case !s.checked.Trusted[test]:
			folder = pack.Weak
		case test.HeldOut && slices.ContainsFunc(s.tests, func(other *scenario.Scenario) bool {
			return other.Route == test.Route && !other.HeldOut && s.checked.Trusted[other]
		}):
			folder = pack.HeldOut
		}
		folders[folder] = append(folders[folder], test)
	}
	return folders
}

func (s *study) result(output string, p *pack.Package) *Result {
	r := &Result{
		OutputDir: output, Contracts: len(s.routes), VisibleTests: len(p.Tests[pack.Visible]), HeldOutTests: len(p.Tests[pack.HeldOut]),
		MutationsChecked: len(s.checked.Mutants), MutationSeconds: s.checkTime.Round(1e7).Seconds(), Survivors: s.survivors(),
		WeakTests: []Test{}, UnrunnableTests: []Test{}, UntestedRoutes: []Gap{}, Unproven: []Gap{}, Gaps: []Gap{},
		DeniedWrites:  append([]string{}, s.denied.Writes...),
		CapturedPages: len(p.Gated()), SkippedPages: s.skippedPages(p.NoTests), PageVisionFallbacks: s.fallbacks,
	}
	r.MutationsKilled = r.MutationsChecked - len(r.Survivors)
	if s.vision != nil {
		r.VisionSeconds = s.vision.Spent.Round(1e6).Seconds()
	}
	for _, weak := range p.Tests[pack.Weak] {
		message, failed := s.unrunnable[weak.Name]
		if test := (Test{p.TestFile(pack.Weak, weak.Route), weak.Name, s.masker.Mask(message)}); failed {
			r.UnrunnableTests = append(r.UnrunnableTests, test)
		} else {
			r.WeakTests = append(r.WeakTests, test)
		}
	}
	for _, untested := range p.UntestedContracts() {
		r.UntestedRoutes = append(r.UntestedRoutes, Gap{untested.Route, untested.Reason})
	}
	for _, unproven := range p.Unproven() {
		r.Unproven = append(r.Unproven, Gap(unproven))
	}
	for _, route := range s.routes {
		untested := slices.ContainsFunc(r.UntestedRoutes, func(gap Gap) bool { return gap.Route == route.Name() })
		for _, note := range route.Notes {
			if !untested {
				r.Gaps = append(r.Gaps, Gap{route.Name(), note})
			}
		}
	}
	r.Warning = s.masker.Mask(strings.Join(s.warnings(r, p), "\n"))
	r.Complete = r.VisibleTests > 0 && len(r.Unproven) == 0 && len(r.SkippedPages) == 0
	return r
}

func (s *study) warnings(r *Result, p *pack.Package) (warnings []string) {
	if r.VisibleTests == 0 {
		warnings = append(warnings, "No trusted test was written, so this package cannot judge a rebuild: "+
			cmp.Or(p.NoTests, "no route gave a steady answer that a mutant changes."))
	} else if len(r.Unproven) > 0 {
		warnings = append(warnings, "Some of the app is unproven, so verify will be INCOMPLETE at best. Give it what it lacks, and generate again.")
	}
	for _, sentence := range s.denied.Sentences() {
		if !strings.Contains(p.NoTests, strings.TrimSuffix(sentence, ".")) {
			warnings = append(warnings, sentence)
		}
	}
	if len(s.settings.Withheld) > 0 {
		warnings = append(warnings, fmt.Sprintf("The package lacks these settings, which hold secrets: %s. If the rebuild needs them, give them in the package's own %s.",
			strings.Join(s.settings.Withheld, ", "), sandbox.ConfigFile))
	}
	for _, c := range s.state.Cases {
		if c.Decision == dossier.Bug && len(c.Routes) == 0 {
			warnings = append(warnings, fmt.Sprintf("The bug %s is tied to no route, so a test may still pin it. Flag it again with its route's path.", c.ID))
		}
	}
	return append(warnings, p.Warnings...)
}
