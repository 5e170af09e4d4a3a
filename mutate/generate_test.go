package mutate_test

import (
	"fmt"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/mutate"
)

// oneMutant is a module whose only mutant changes what Two returns.
func oneMutant(testBody string) mutate.Options {
	GinkgoHelper()
	dir := GinkgoT().TempDir()
	for name, text := range map[string]string{
		"go.mod":    "module example.com/m\ngo 1.24",
		"m.go":      "package m\nfunc Two() int { return 2 }",
		"m_test.go": `package m; import ("os"; "testing"); var _ = os.Args; func TestTwo(t *testing.T) {` + testBody + "}",
	} {
		Expect(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)).To(Succeed())
	}
	return mutate.Options{Dir: dir}
}

var _ = Describe("a generated mutant", func() {
	DescribeTable("is judged", func(ctx SpecContext, testBody string, status mutate.Status, evidence string) {
		GinkgoT().Setenv("MUTATE_SWITCHES", "") // it is set when mutate runs these specs
		expectResult(only(mutate.Generate(ctx, oneMutant(testBody), mutate.Generation{})), status, evidence)
	},
		Entry("flaky if its test fails only once", `if Two() != 2 && os.Mkdir("once", 0o700) == nil { t.Fail() }`, mutate.Flaky, "not in 3 more runs"),
		Entry("flaky if it leaves the test failing",
			`if Two() != 2 { os.Mkdir("litter", 0o700) }; if _, err := os.Stat("litter"); err == nil { t.Fail() }`, mutate.Flaky, "did not pass without it"),
		Entry("in a build of its own if a test notices the switches", `if os.Getenv("MUTATE_SWITCHES") != "" || Two() != 2 { t.Fail() }`, mutate.Caught, "TestTwo"),
	)

	It("meets only the Ginkgo specs that reach it", func(ctx SpecContext) {
		report, err := mutate.Generate(ctx, mutate.Options{}, mutate.Generation{Packages: []string{"testdata/specs"}})
		Expect(err).NotTo(HaveOccurred())
		var got []string
		for _, result := range report.Results {
			got = append(got, fmt.Sprint(result.In, " ", result.Operator, " ", result.Status, " ", result.Tests))
		}
		Expect(got).To(ConsistOf("free boundary CAUGHT 5", "free negation CAUGHT 5", "price return CAUGHT 3", "setUp return CAUGHT 7"))
	})
})
