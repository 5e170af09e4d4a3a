// Package matchers holds Gomega matchers for clonegate's results. It is made to be dot-imported.
//
// A matcher that cannot judge returns an error, so that NotTo cannot pass by accident: an INCOMPLETE
// report satisfies neither To(BeEquivalent()) nor NotTo(BeEquivalent()). The matchers keep no state,
// and compose with And, Or, Not and Eventually. Each takes its result by value or by pointer.
package matchers

import (
	"fmt"
	"strings"

	"github.com/onsi/gomega/format"
	"github.com/onsi/gomega/types"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/suite"
	"github.com/clonegate/clonegate/reports/gatereport"
)

// Or, HaveField and the like print the value that they were given, and a report can hold thousands of fields and screenshots.
var _ = format.RegisterCustomFormatter(describeReport)

func describeReport(value any) (string, bool) {
	report, err := readReport("", value)
	if err != nil {
		return "", false
	}
	return fmt.Sprintf("%s: %s\n%s", report.Verdict, gatereport.Summary(report), listEvidence(report)), true
}

// matcher judges a *T. explain is called with what match returned, to say why that was not wanted.
type matcher[T any] struct {
	name    string
	read    func(name string, actual any) (*T, error)
	match   func(*T) (bool, error)
	explain func(result *T, matched bool) string
}

func (m *matcher[T]) Match(actual any) (bool, error) {
	result, err := m.read(m.name, actual)
	if err != nil {
		return false, err
	}
	return m.match(result)
}

func (m *matcher[T]) FailureMessage(actual any) string { return m.message(actual, false) }

func (m *matcher[T]) NegatedFailureMessage(actual any) string { return m.message(actual, true) }

// GomegaString keeps And and Or from printing the matcher's insides.
func (m *matcher[T]) GomegaString() string { return m.name }

func (m *matcher[T]) message(actual any, matched bool) string {
	result, err := m.read(m.name, actual)
	if err != nil {
		return err.Error()
	}
	return m.explain(result, matched)
}

func reportMatcher(name string, match func(*gate.Report) (bool, error), explain func(*gate.Report, bool) string) types.GomegaMatcher {
	return &matcher[gate.Report]{name: name, read: readReport, match: match, explain: explain}
}

func read[T any](name string, actual any) (*T, error) {
	switch value := actual.(type) {
	case T:
		return &value, nil
	case *T:
		if value == nil {
			return nil, noVerdict("%s was given a nil %s; look at the error that came with it", name, publicName[T]())
		}
		return value, nil
	}
	return nil, misuse("%s needs a %s, but was given %T", name, publicName[T](), actual)
}

// publicName is that of a *T. Go prints gate.Report, an alias, under its internal name.
func publicName[T any]() string {
	if _, isReport := any((*T)(nil)).(*gate.Report); isReport {
		return "*gate.Report"
	}
	return fmt.Sprintf("%T", (*T)(nil))
}

func readReport(name string, actual any) (*gate.Report, error) {
	report, err := read[gate.Report](name, actual)
	if err == nil && gate.Worst(report.Verdict) == gate.NoVerdict {
		return nil, noVerdict("%s cannot judge a check that did not finish. %s", name, oneLine(strings.Join(report.Notes, "; ")))
	}
	return report, err
}

// unjudged is the error of a matcher that cannot say yes or no.
type unjudged struct{ text string }

func (u unjudged) Error() string { return u.text }

// GomegaString keeps Eventually from printing the text a second time.
func (unjudged) GomegaString() string { return "" }

func misuse(text string, args ...any) error { return unjudged{fmt.Sprintf(text, args...)} }

func noVerdict(text string, args ...any) error {
	return unjudged{strings.TrimSpace(suite.NoVerdictMark + " " + fmt.Sprintf(text, args...))}
}

// leftOpen marks a failure that comes only from a report's being INCOMPLETE, which a suite exits 2 for.
func leftOpen(r *gate.Report, text string) string {
	if r.Verdict == gate.Incomplete {
		return suite.IncompleteMark + " " + text
	}
	return text
}

func not(negated bool) string {
	if negated {
		return "not "
	}
	return ""
}

// innerMessage is what a nested matcher says about a value that it did or did not match.
func innerMessage(inner types.GomegaMatcher, value any, matched bool) string {
	if matched {
		return inner.NegatedFailureMessage(value)
	}
	return inner.FailureMessage(value)
}
