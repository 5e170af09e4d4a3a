package render

import (
	"io"
	"strings"

	"github.com/clonegate/clonegate/gate"
)

// GateJUnit writes a report as JUnit XML: a case for the verdict, and one for each cause. Only a PASS is green.
func GateJUnit(w io.Writer, r *gate.Report) error {
	return writeJUnit(w, "clonegate", gateSuite(r.Sides.Live.URL, r))
}

func gateSuite(name string, r *gate.Report) junitSuite {
	var text strings.Builder
	_ = GateText(&text, r)
	suite := junitSuite{Name: name, Cases: []junitCase{verdictCase(r.Verdict, GateSummary(r), text.String())}}
	outcomes := map[string]junitOutcome{"residual": junitFailure, "unstable": junitError, "unobserved": junitError, "allowed": junitSkipped}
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
			suite.Cases = append(suite.Cases, junitCase{
				Name: Clip(group.cause.Field, 200), Outcome: outcome, Type: list.name, Message: lines[0], Detail: strings.Join(lines, "\n"),
			})
		}
	}
	return suite
}

func verdictCase(verdict gate.Verdict, summary, detail string) junitCase {
	c := junitCase{Name: "the copy behaves like the original", Outcome: junitError, Type: string(verdict), Message: summary, Detail: detail}
	switch verdict {
	case gate.Pass:
		c.Outcome = junitPassed
	case gate.Fail:
		c.Outcome = junitFailure
	}
	return c
}
