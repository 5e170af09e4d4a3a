package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/suite"
)

// event is a line of go test -json.
type event struct {
	Action, Package, Test, Output string
	ImportPath, FailedBuild       string
	Elapsed                       float64
}

// test is one go test or subtest. The empty name stands for its package.
type test struct {
	name, end string
	elapsed   float64
	lines     lineWriter
	output    excerpt
	records   []suite.Package
	checks    []suite.Check
}

type packageLog struct {
	path, failedBuild string
	own               *test
	tests             []*test
	byName            map[string]*test
}

// eventLog follows go test -json.
type eventLog struct {
	*run
	packages []*packageLog
	builds   map[string]*excerpt
	// stray is what go itself said, outside any event.
	stray   excerpt
	showing string
}

func (r *run) goTest(ctx context.Context, result *suite.Result, args []string) {
	log := &eventLog{run: r, builds: map[string]*excerpt{}}
	// Any -count keeps a cached result from standing in for a run.
	cmd := r.command("go", slices.Concat([]string{"test", "-json", "-count=1"}, args)...)
	lines := &lineWriter{each: log.line}
	cmd.Stdout, cmd.Stderr = lines, lines
	err := runTests(ctx, cmd)
	lines.flush()
	log.finish(result, err)
}

func (l *eventLog) finish(result *suite.Result, exit error) {
	explained := false
	for _, p := range l.packages {
		if p.own.end == "skip" && !l.named[p.path] {
			continue
		}
		judged := l.judge(p)
		judged.Settle()
		explained = explained || judged.Verdict != gate.Pass
		result.Packages = append(result.Packages, judged)
	}
	if exit != nil && !explained {
		result.Problems = append(result.Problems, strings.TrimSpace(fmt.Sprintf("go test failed (%v)\n%s", exit, &l.stray)))
	}
}

func (l *eventLog) line(text string) {
	var e event
	if json.Unmarshal([]byte(text), &e) != nil || e.Action == "" {
		l.stray.add(text)
		_, _ = io.WriteString(l.Output, text)
		return
	}
	if e.Package == "" {
		if l.builds[e.ImportPath] == nil {
			l.builds[e.ImportPath] = &excerpt{}
		}
		l.builds[e.ImportPath].add(e.Output)
		_, _ = io.WriteString(l.Output, e.Output)
		return
	}
	p := l.packageOf(e.Package)
	switch t := l.testOf(p, e.Test); e.Action {
	case "output":
		_, _ = t.lines.Write([]byte(e.Output))
	case "pass", "fail", "skip":
		t.lines.flush()
		// Under -count=2 a later pass must not hide a failure.
		if t.end != "fail" {
			t.end = e.Action
		}
		t.elapsed += e.Elapsed
		p.failedBuild = cmp.Or(p.failedBuild, e.FailedBuild)
	}
}

func (l *eventLog) packageOf(path string) *packageLog {
	if i := slices.IndexFunc(l.packages, func(p *packageLog) bool { return p.path == path }); i >= 0 {
		return l.packages[i]
	}
	p := &packageLog{path: path, byName: map[string]*test{}}
	p.own = l.testOf(p, "")
	l.packages = append(l.packages, p)
	return p
}

func (l *eventLog) testOf(p *packageLog, name string) *test {
	t := p.byName[name]
	if t == nil {
		t = &test{name: name}
		t.lines.each = func(line string) { l.printed(p, t, line) }
		if p.byName[name] = t; name != "" {
			p.tests = append(p.tests, t)
		}
	}
	return t
}

func (l *eventLog) printed(p *packageLog, t *test, line string) {
	notice, isNotice := suite.ReadNotice(line)
	switch {
	case isNotice && notice.Check != nil:
		if named := p.byName[notice.Test]; notice.Test != "" && named != nil {
			t = named
		}
		t.checks = append(t.checks, *notice.Check)
	case isNotice:
		t.records = append(t.records, l.takeRecord(notice.Record))
	case strings.HasPrefix(line, "=== "):
	default:
		if !strings.HasPrefix(line, "--- ") {
			t.output.add(line)
		}
		// Packages run side by side, so a reader has to be told whose lines these are.
		if t != p.own && l.showing != p.path {
			l.showing = p.path
			fmt.Fprintf(l.Output, "# %s\n", p.path)
		}
		_, _ = io.WriteString(l.Output, line)
	}
}

const noTestRan = "testing: warning: no tests to run"

func (l *eventLog) judge(p *packageLog) suite.Package {
	judged := suite.Package{Path: p.path}
	if p.failedBuild != "" {
		judged.Problems = []string{strings.TrimSpace(fmt.Sprintf("it did not build\n%s", cmp.Or(l.builds[p.failedBuild], &l.stray)))}
		return judged
	}
	crash, crashedIn := p.crash()
	for _, t := range p.tests {
		// A benchmark that passes has no end event.
		if t.end == "" && strings.HasPrefix(t.name, "Benchmark") && testsEndLine.MatchString(p.own.output.String()) {
			t.end = "pass"
		}
	}
	for _, t := range p.tests {
		part := p.judgeTest(t)
		// A panic fails the test that it ends, which is no finding.
		if crash != "" && len(t.records) == 0 && (crashedIn == "" || crashedIn == t.topLevel()) {
			for i, spec := range part.Specs {
				if spec.Verdict == gate.Fail {
					part.Specs[i].Verdict = gate.NoVerdict
				}
			}
		}
		judged.Add(part)
	}
	anyFailed := slices.ContainsFunc(p.tests, func(t *test) bool { return t.end == "fail" || t.end == "" })
	switch output := p.own.output.String(); {
	case crash != "" && p.own.end != "pass":
		judged.Problems = append(judged.Problems, "it crashed or timed out: "+crash)
	case p.own.end == "skip":
		judged.Problems = append(judged.Problems, "it has no test files")
	case p.own.end == "":
		judged.Problems = append(judged.Problems, "it did not finish")
	case p.own.end == "fail" && !anyFailed:
		judged.Problems = append(judged.Problems, "it failed outside its tests\n"+output)
	case strings.Contains(output, "\t(cached)"):
		judged.Problems = append(judged.Problems, "go test gave a cached result, which is no run")
	case strings.Contains(output, noTestRan):
		// A test counts as passed although the filter matched none of its subtests.
		judged.Problems = append(judged.Problems, suite.RanNoSpec)
	}
	return judged
}

// crash gives the first line of a panic or a fatal error, and the top-level test in which it came, if that is known.
func (p *packageLog) crash() (line, test string) {
	for _, t := range p.tests {
		t.lines.flush()
	}
	if own := p.own.output.String(); testsEndLine.MatchString(own) {
		return crashIn(own, testsEndLine), ""
	}
	for _, t := range p.tests {
		if line == "" && t.end != "pass" && t.end != "skip" {
			line, test = crashLine.FindString(t.output.String()), t.topLevel()
		}
	}
	if line == "" {
		return crashLine.FindString(p.own.output.String()), ""
	}
	return line, test
}

func (t *test) topLevel() string {
	name, _, _ := strings.Cut(t.name, "/")
	return name
}

// judgeTest turns a go test into specs: those that it ran through Ginkgo, or else itself.
func (p *packageLog) judgeTest(t *test) (part suite.Package) {
	for _, record := range t.records {
		part.Add(record)
	}
	output := t.output.String()
	spec := suite.Spec{Name: t.name, Verdict: gate.Pass, DurationMs: int64(t.elapsed * 1000)}
	for _, check := range t.checks {
		spec.Checks = append(spec.Checks, check.WithKeptPaths())
	}
	unchecked := slices.IndexFunc(t.checks, func(c suite.Check) bool { return c.Verdict == gate.NoVerdict })
	children := slices.DeleteFunc(slices.Clone(p.tests), func(child *test) bool { return !strings.HasPrefix(child.name, t.name+"/") })
	switch {
	case slices.ContainsFunc(t.records, func(r suite.Package) bool { return r.Verdict != gate.Pass }) && t.end == "fail", len(t.records) > 0 && t.end == "pass":
		return part
	case t.end == "":
		spec.Verdict, spec.Message = gate.NoVerdict, "it did not finish\n"+output
	case unchecked >= 0:
		spec.Verdict, spec.Message = gate.NoVerdict, suite.NoVerdictMark+" "+t.checks[unchecked].Summary
	case len(t.records) == 0 && (ranNoSpecLine.MatchString(output) || t.end == "fail" && cutShortLine.MatchString(output)):
		spec.Verdict, spec.Message = gate.NoVerdict, "its Ginkgo suite ran no spec, panicked or was cut short\n"+output
	case slices.ContainsFunc(children, func(child *test) bool { return child.end == t.end || t.end == "pass" }) && len(t.checks) == 0:
		// Its subtests speak for it, unless it said something itself. Go does not tell an error from a log there, so their verdict stands.
		if t.end != "fail" || output == "" {
			return part
		}
		spec.Verdict, spec.Message = p.verdictOf(children), output
	case t.end == "fail":
		spec.Verdict, spec.Message = suite.OfFailure(output), output
	case t.end == "skip":
		spec.Verdict, spec.Skipped, spec.Message = "", true, output
	}
	part.Specs = append(part.Specs, spec)
	return part
}

// verdictOf is that of some subtests, which include their own.
func (p *packageLog) verdictOf(subtests []*test) gate.Verdict {
	var all suite.Package
	for _, t := range subtests {
		all.Add(p.judgeTest(t))
	}
	all.Settle()
	return all.Verdict
}
