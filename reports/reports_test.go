package reports_test

import (
	"io"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/config"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/mutate"
	"github.com/clonegate/clonegate/reports"
)

func written[T any](g Gomega, write func(io.Writer, T) error, result T) string {
	var out strings.Builder
	g.Expect(write(&out, result)).To(Succeed())
	return out.String()
}

func TestEachWriterGivesItsFormat(t *testing.T) {
	g := NewWithT(t)
	price := gate.Field{Field: "text:#price", Kind: gate.Text, Target: "#price", Live: "10 EUR", Replay: "99 EUR"}
	page := &gate.Report{Verdict: gate.Fail, Residual: []gate.Field{price}}
	run := &config.Report{Verdict: gate.Fail, Pages: []config.Result{{Name: "cart", Verdict: gate.Fail, Report: page}}}
	corpus := &mutate.Report{Verdict: gate.Fail, Results: []mutate.Result{{Entry: mutate.Entry{ID: "tax"}, Status: mutate.Survived}}}

	g.Expect([]string{written(g, reports.GateText, page), written(g, reports.GateRunText, run), written(g, reports.MutationsText, corpus)}).
		To(HaveEach(MatchRegexp(`(?m)^FAIL`)))
	g.Expect([]string{written(g, reports.GateJUnit, page), written(g, reports.GateRunJUnit, run), written(g, reports.MutationsJUnit, corpus)}).
		To(HaveEach(And(HavePrefix("<?xml"), ContainSubstring("<failure"))))
	g.Expect([]string{written(g, reports.GateHTML, page), written(g, reports.GateRunHTML, run)}).
		To(HaveEach(And(ContainSubstring("<html"), ContainSubstring("99 EUR"))))
}
