package suitereport

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/suite"
	"github.com/clonegate/clonegate/internal/sys/display"
	"github.com/clonegate/clonegate/reports/gatereport"
	"github.com/clonegate/clonegate/reports/internal/junit"
)

const maxSuiteFindings = 20

// suiteFinding is a spec that failed, or a problem that left no verdict.
type suiteFinding struct {
	suite.Spec
	pkg string
}

func suiteFindings(r *suite.Result) (findings []suiteFinding) {
	problems := func(pkg string, all []string) {
		for _, problem := range all {
			findings = append(findings, suiteFinding{suite.Spec{Verdict: gate.NoVerdict, Message: problem}, pkg})
		}
	}
	problems("", r.Problems)
	for _, p := range r.Packages {
		problems(p.Path, p.Problems)
		for _, spec := range p.Specs {
			if !spec.Skipped && spec.Verdict != gate.Pass {
				findings = append(findings, suiteFinding{spec, p.Path})
			}
		}
	}
	return findings
}

func (f suiteFinding) title() string {
	if f.pkg == "" {
		return "the run"
	}
	return strings.TrimSuffix(f.pkg+": "+f.Name, ": ")
}

// suiteHeadline is the first line of a message that says something.
func suiteHeadline(message string) string {
	for line := range strings.Lines(message) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasSuffix(line, ":") {
			line = strings.TrimPrefix(strings.TrimPrefix(line, suite.IncompleteMark+" "), suite.NoVerdictMark+" ")
			// Gomega's own messages put each value on a line of its own.
			if line == "Expected" {
				line = strings.Join(strings.Fields(message[strings.Index(message, "Expected"):]), " ")
			}
			return display.Clip(line, 240)
		}
	}
	return ""
}

func suiteVerdict(v gate.Verdict) string {
	if gate.Worst(v) == gate.NoVerdict {
		return "NO VERDICT"
	}
	return string(v)
}

func suiteCounts(r *suite.Result) string {
	counts := map[gate.Verdict]int{}
	skipped := 0
	for _, p := range r.Packages {
		for _, spec := range p.Specs {
			if spec.Skipped {
				skipped++
			} else {
				counts[gate.Worst(spec.Verdict)]++
			}
		}
	}
	text := display.Count(counts[gate.Pass], "spec") + " passed"
	for _, part := range []struct {
		n    int
		what string
	}{{counts[gate.Fail], "failed"}, {counts[gate.Incomplete], "incomplete"}, {counts[gate.NoVerdict], "without a verdict"}, {skipped, "skipped"}} {
		if part.n > 0 {
			text += fmt.Sprintf(", %d %s", part.n, part.what)
		}
	}
	text += ", in " + display.Count(len(r.Packages), "package")
	if r.Shard.Total > 0 {
		text += " (shard " + r.Shard.String() + " only)"
	}
	return text
}

// Text lists what needs attention, and ends with the verdict.
func Text(w io.Writer, r *suite.Result) error {
	var out strings.Builder
	findings := suiteFindings(r)
	for _, f := range findings[:min(len(findings), maxSuiteFindings)] {
		fmt.Fprintf(&out, "\n%-10s  %s\n%12s%s\n", suiteVerdict(f.Verdict), display.Plain(f.title()), "", display.Plain(suiteHeadline(f.Message)))
		for _, check := range f.Checks {
			if check.Artefacts != "" {
				fmt.Fprintf(&out, "%12sartefacts: %s\n", "", display.Plain(check.Artefacts))
			}
		}
	}
	if more := len(findings) - maxSuiteFindings; more > 0 {
		fmt.Fprintf(&out, "\nand %d more; the JSON and JUnit reports list them\n", more)
	}
	fmt.Fprintf(&out, "\n%s  %s\n", suiteVerdict(r.Verdict), suiteCounts(r))
	_, err := io.WriteString(w, out.String())
	return err
}

// JSON writes a result in the form that `clonegate suite merge` reads.
func JSON(w io.Writer, r *suite.Result) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

// Check describes one check, as its report entry shows it.
func Check(c suite.Check) string {
	text := fmt.Sprintf("%s %s: %s", suiteVerdict(c.Verdict), display.Plain(c.Target), display.Plain(c.Summary))
	if c.Verdict != gate.NoVerdict {
		// go test -cover would take a line with "coverage: " for its own.
		text += "\nCoverage: " + gatereport.CoverageLine(c.Coverage, c.NothingFound)
	}
	if c.Archive != "" {
		text += "\narchive: " + display.Plain(c.Archive)
	}
	if c.Artefacts != "" {
		text += "\nartefacts, kept if the spec fails: " + display.Plain(c.Artefacts)
	}
	return text
}

// JUnit writes a case for each spec and each problem. FAIL is a failure; INCOMPLETE and no verdict are errors.
func JUnit(w io.Writer, r *suite.Result) error {
	var suites []junit.Suite
	if len(r.Problems) > 0 {
		suites = append(suites, junit.Suite{Name: "clonegate suite", Cases: suiteProblemCases(r.Problems)})
	}
	for _, p := range r.Packages {
		cases := suiteProblemCases(p.Problems)
		for _, spec := range p.Specs {
			cases = append(cases, suiteCase(spec))
		}
		suites = append(suites, junit.Suite{Name: p.Path, Cases: cases})
	}
	return junit.Write(w, "clonegate suite", suites...)
}

func suiteProblemCases(problems []string) (cases []junit.Case) {
	for _, problem := range problems {
		cases = append(cases, suiteCase(suite.Spec{Name: "[" + suiteHeadline(problem) + "]", Verdict: gate.NoVerdict, Message: problem}))
	}
	return cases
}

func suiteCase(spec suite.Spec) junit.Case {
	c := junit.Case{Name: spec.Name, Duration: time.Duration(spec.DurationMs) * time.Millisecond, Type: string(spec.Verdict), Message: suiteHeadline(spec.Message)}
	var detail []string
	switch {
	case spec.Skipped:
		c.Outcome = junit.Skipped
	case spec.Verdict == gate.Fail:
		c.Outcome, detail = junit.Failure, []string{spec.Message, spec.Location}
	case spec.Verdict != gate.Pass:
		c.Outcome, detail = junit.Error, []string{spec.Message, spec.Location}
	}
	for _, check := range spec.Checks {
		detail = append(detail, Check(check))
	}
	c.Detail = strings.TrimSpace(strings.Join(detail, "\n"))
	return c
}
