package gatereport

import (
	"io"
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
	outcomes := map[string]junit.Outcome{"residual": junit.Failure, "unstable": junit.Error, "unobserved": junit.Error, "allowed": junit.Skipped}
	for _, list := range fieldLists(r) {
		outcome, counts := outcomes[list.name]
		if !counts {
			continue
		}
		for _, group := range groupByCause(list.fields) {
			lines := []string{FieldSentence(r, group.cause)}
			for _, f := range group.followers {
				lines = append(lines, "so "+FieldSentence(r, f))
			}
			suite.Cases = append(suite.Cases, junit.Case{
				Name: display.Clip(group.cause.Field, 200), Outcome: outcome, Type: list.name, Message: lines[0], Detail: strings.Join(lines, "\n"),
			})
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
