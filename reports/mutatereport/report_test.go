package mutatereport_test

import (
	"strings"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/mutate"
	"github.com/clonegate/clonegate/reports/mutatereport"
)

var _ = Describe("a mutation report", func() {
	everyStatus := &mutate.Report{Verdict: gate.Fail, Module: "shop", NotRun: []string{"left-out"}}
	for _, status := range []mutate.Status{mutate.Caught, mutate.Survived, mutate.WrongTest, mutate.NotApplied, mutate.NotBuilt, mutate.NoSuchTest, mutate.TimedOut} {
		entry := mutate.Entry{ID: "id-" + string(status), Why: "\x1b[2J", Path: "e.yaml", File: "cart.go", Package: ".", Expect: "TestFree"}
		everyStatus.Results = append(everyStatus.Results, mutate.Result{Entry: entry, Status: status})
	}

	It("says what to do about each entry that was not caught, in plain text", func() {
		var out strings.Builder
		Expect(mutatereport.Text(&out, everyStatus)).To(Succeed())
		Expect(strings.Count(out.String(), "\n  next: ")).To(Equal(6))
		Expect(out.String()).NotTo(Or(ContainSubstring("id-CAUGHT"), ContainSubstring("\x1b")))
		Expect(out.String()).To(HaveSuffix("FAIL: 1 CAUGHT, 1 SURVIVED, 1 WRONG_TEST, 1 NOT_APPLIED, 1 NOT_BUILT, 1 NO_SUCH_TEST, 1 TIMED_OUT, 1 not run (8 entries, 0s)\n"))
	})

	It("passes only caught entries in JUnit", func() {
		var out strings.Builder
		Expect(mutatereport.JUnit(&out, everyStatus)).To(Succeed())
		Expect(out.String()).To(ContainSubstring(`<testsuite name="shop" tests="8" failures="2" errors="4" skipped="1"`))
	})

	It("meets Stryker's schema, and counts only caught entries as detected", func() {
		var out strings.Builder
		Expect(mutatereport.Stryker(&out, everyStatus, fstest.MapFS{"cart.go": {Data: []byte("package shop")}})).To(Succeed())
		schema, err := jsonschema.NewCompiler().Compile("../../node_modules/mutation-testing-report-schema/dist/src/mutation-testing-report-schema.json")
		Expect(err).NotTo(HaveOccurred(), "run npm ci")
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(out.String()))
		Expect(err).NotTo(HaveOccurred())
		Expect(schema.Validate(document)).To(Succeed())
		Expect(out.String()).To(ContainSubstring(`"source": "package shop"`))
		Expect(strings.Count(out.String(), `"Killed"`) + strings.Count(out.String(), `"Timeout"`)).To(Equal(1))
	})
})
