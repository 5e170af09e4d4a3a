package matchers_test

import (
	"fmt"

	"github.com/onsi/gomega"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/matchers"
)

func ExampleBeEquivalent() {
	for _, verdict := range []gate.Verdict{gate.Pass, gate.Fail, gate.Incomplete} {
		matched, err := matchers.BeEquivalent().Match(gate.Report{Verdict: verdict})
		fmt.Println(verdict, "matched:", matched, "judged:", err == nil)
	}
	// Output:
	// PASS matched: true judged: true
	// FAIL matched: false judged: true
	// INCOMPLETE matched: false judged: false
}

func ExampleHaveResidual() {
	report := gate.Report{Verdict: gate.Fail, Residual: []gate.Field{{Kind: gate.Text, Target: "#price", Live: "10 EUR", Replay: "99 EUR"}}}
	fmt.Println(matchers.HaveResidual(gate.Text, matchers.OnTarget("#price"), gomega.HaveField("Replay", "99 EUR")).Match(report))
	fmt.Println(matchers.HaveResidual(gate.Motion).Match(report))
	// Output:
	// true <nil>
	// false <nil>
}

func ExampleHaveCoverage() {
	report := gate.Report{Verdict: gate.Pass, Coverage: gate.Coverage{Interaction: 80}}
	fmt.Println(matchers.HaveCoverage("interaction", gomega.BeNumerically(">=", 75)).Match(report))
	// Output: true <nil>
}
