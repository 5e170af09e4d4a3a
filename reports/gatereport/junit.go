package gatereport

import (
	"io"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/sys/display"
	"github.com/clonegate/clonegate/reports/internal/junit"
)

// JUnit writes a report as JUnit XML: a case for the verdict, and one for each cause. Only a PASS is green.
func JUnit(w io.Writer, r *gate.Report) error {
	return junit.Write(w, "clonegate", gateSuite(r.Sides.Live.URL, r))
}

func gateSuite(name string, r *gate.Report) junit.Suite {
	var text strings.Builder
	_ = Text(&text, r)
	suite := junit.Suite{Name: name, Cases: []junit.Case{verdictCase(r.Verdict, Summary(r), text.String())}}
	for i, c := range Causes(r) {
		suite.Cases = append(suite.Cases, junit.Case{
			Name: display.Clip(c.Lead.Field, 200), Outcome: junit.Failure, Type: "cause", Message: causeLine(c), Detail: CauseText(r, i+1, c),
		})
	}
	outcomes := map[string]junit.Outcome{"unstable": junit.Error, "unobserved": junit.Error, "allowed": junit.Skipped}
	for _, list := range fieldLists(r) {
		outcome, counts := outcomes[list.name]
		if !counts {
			continue
		}
		for _, f := range list.fields {
			if !slices.ContainsFunc(list.fields, func(leader gate.Field) bool { return f.Follows != "" && leader.Field == f.Follows }) {
				sentence := FieldSentence(r, f)
				suite.Cases = append(suite.Cases, junit.Case{Name: display.Clip(f.Field, 200), Outcome: outcome, Type: list.name, Message: sentence, Detail: sentence})
			}
		}
	}
	return suite
}

func verdictCase(verdict gate.Verdict, summary, detail string) junit.Case {
	c := junit.Case{Name: "the copy behaves like the original", Outcome: junit.Error, Type: string(verdict), Message: summary, Detail: detail}
	switch verdict {
	case gate.Pass:
		c.Outcome = junit.Passed
	case gate.Fail:
		c.Outcome = junit.Failure
	}
	return c
}
