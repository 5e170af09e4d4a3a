package runner

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/gate/suite"
)

const (
	gatetestPackage = "github.com/clonegate/clonegate/gate/gatetest"
	hookFile        = "clonegate_suite_hook_test.go"
)

// hookSource leaves a record, as gatetest would, when a suite passes without running a spec, or with a focused one. Ginkgo's output
// for a dry run is that of a pass, and a suite can ask for one in its own code, so only its report tells.
// The imports' names keep clear of what the package declares.
const hookSource = `package %s_test

import (
	clonegateFmt "fmt"
	clonegateOS "os"
	clonegatePath "path/filepath"

	clonegateGinkgo %q
)

var _ = clonegateGinkgo.ReportAfterSuite("clonegate checks that a spec ran", func(report clonegateGinkgo.Report) {
	var record string
	switch {
	case report.SuiteConfig.DryRun:
		record = %q
	case report.SuiteHasProgrammaticFocus:
		record = %q
	default:
		record = %q
		for _, spec := range report.SpecReports {
			if spec.LeafNodeType.String() == "It" && spec.State.String() == "passed" {
				return
			}
		}
	}
	if !report.SuiteSucceeded {
		return
	}
	file, err := clonegateOS.CreateTemp(clonegateOS.Getenv(%q), "")
	if err == nil {
		defer file.Close()
		_, err = file.WriteString(record)
	}
	if err != nil {
		panic(err)
	}
	clonegateFmt.Printf(%q, clonegatePath.Base(file.Name()))
})
`

func hookFor(packageName string) []byte {
	record := func(problem string) []byte {
		text, _ := json.Marshal(suite.Package{Problems: []string{problem}})
		return text
	}
	notice := suite.Notice{Record: "%s"}.Line()
	return fmt.Appendf(nil, hookSource, packageName, ginkgoModule, record(suite.DryRun), record(suite.Focused), record(suite.RanNoSpec), suite.RecordsVar, notice)
}

type overlay struct{ Replace map[string]string }

// addHooks compiles hookSource into each Ginkgo suite that does not import gatetest, through an overlay kept in scratch.
func (r *run) addHooks(ctx context.Context, packages []listed, scratch string) error {
	deps := map[string][]string{}
	for _, p := range packages {
		deps[p.ImportPath] = p.Deps
	}
	hooks := overlay{map[string]string{}}
	for i, p := range packages {
		if linked := deps[p.ImportPath+".test"]; !slices.Contains(linked, ginkgoModule) || slices.ContainsFunc(linked, isGatetest) {
			continue
		}
		source := filepath.Join(scratch, fmt.Sprint(i, hookFile))
		real, err := filepath.EvalSymlinks(p.Dir)
		if err := errors.Join(err, os.WriteFile(source, hookFor(strings.TrimSuffix(p.Name, "_test")), 0o600)); err != nil {
			return err
		}
		// ginkgo builds from inside the directory, where go may know it by either name.
		hooks.Replace[filepath.Join(p.Dir, hookFile)], hooks.Replace[filepath.Join(real, hookFile)] = source, source
		if strings.HasSuffix(r.Packages[0], ".go") {
			r.Packages = append(slices.Clone(r.Packages), filepath.Join(filepath.Dir(r.Packages[0]), hookFile))
		}
	}
	if len(hooks.Replace) == 0 {
		return nil
	}
	return r.useOverlay(ctx, hooks, filepath.Join(scratch, "overlay.json"))
}

// isGatetest also accepts the "PATH [TEST]" by which go list names a package that is compiled again for a test.
func isGatetest(dep string) bool {
	path, _, _ := strings.Cut(dep, " ")
	return path == gatetestPackage
}

var overlayInGoFlags = regexp.MustCompile(`['"]--?overlay=([^'"]+)|--?overlay=(\S+)`)

// useOverlay puts hooks in GOFLAGS, which reaches ginkgo's builds too. Go takes one overlay, so the user's is merged in.
func (r *run) useOverlay(ctx context.Context, hooks overlay, path string) error {
	output, err := r.goOutput(ctx, "env", "GOFLAGS")
	if err != nil {
		return err
	}
	goflags, theirs := string(bytes.TrimSpace(output)), ""
	for _, found := range overlayInGoFlags.FindAllStringSubmatch(goflags, -1) {
		theirs = found[1] + found[2]
	}
	if given, rest := cutFlag(r.Flags, "overlay"); given != "" {
		theirs, r.Flags = given, rest
	}
	if theirs != "" {
		data, err := os.ReadFile(theirs)
		if err == nil {
			err = json.Unmarshal(data, &hooks)
		}
		if err != nil {
			return fmt.Errorf("cannot read the overlay %s: %w", theirs, err)
		}
	}
	r.env = append(r.env, "GOFLAGS="+goflags+` "-overlay=`+path+`"`)
	data, _ := json.Marshal(hooks)
	return os.WriteFile(path, data, 0o600)
}

// cutFlag takes a flag and its value out of flags.
func cutFlag(flags []string, name string) (value string, rest []string) {
	for i, flag := range flags {
		given, value, hasValue := strings.Cut(flag, "=")
		switch {
		case given != "-"+name && given != "--"+name:
		case hasValue:
			return value, slices.Concat(flags[:i], flags[i+1:])
		case i+1 < len(flags):
			return flags[i+1], slices.Concat(flags[:i], flags[i+2:])
		}
	}
	return "", flags
}
