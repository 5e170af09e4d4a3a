package suite

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/sys/shard"
)

func TestSuite(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "suite")
}

func node(text string, state types.SpecState, message string) types.SpecReport {
	return types.SpecReport{LeafNodeType: types.NodeTypeIt, LeafNodeText: text, State: state, Failure: types.Failure{Message: message}}
}

var (
	green = node("green", types.SpecStatePassed, "")
	red   = node("red", types.SpecStateFailed, "Expected 1 to equal 2")
	open  = node("open", types.SpecStateFailed, IncompleteMark+" noise")
)

func of(nodes ...types.SpecReport) types.Report {
	return types.Report{SpecReports: nodes, SuiteSucceeded: types.SpecReports(nodes).CountWithState(types.SpecStateFailureStates) == 0}
}

func with[T any](value T, edit func(*T)) T {
	edit(&value)
	return value
}

var _ = DescribeTable("a suite's verdict", func(report types.Report, want gate.Verdict) {
	Expect(FromGinkgo(report, shard.Shard{}).Verdict).To(Equal(want))
},
	Entry("is PASS beside a skipped spec", of(green, node("later", types.SpecStatePending, "")), gate.Pass),
	Entry("is INCOMPLETE if nothing else failed", of(green, open), gate.Incomplete),
	Entry("is FAIL beside INCOMPLETE", of(open, red, open), gate.Fail),
	Entry("is FAIL for a mark inside a line", of(node("quotes", types.SpecStateFailed, "text: "+IncompleteMark)), gate.Fail),
	Entry("is FAIL if the clean-up of an INCOMPLETE spec fails", of(with(open, func(n *types.SpecReport) {
		n.AdditionalFailures = []types.AdditionalFailure{{State: types.SpecStateFailed, Failure: red.Failure}}
	})), gate.Fail),
	Entry("is none if a check gave none", of(open, node("down", types.SpecStateFailed, NoVerdictMark+" refused")), gate.NoVerdict),
	Entry("is FAIL beside a check that gave none", of(node("down", types.SpecStateFailed, NoVerdictMark+" refused"), red), gate.Fail),
	Entry("is none if the clean-up of such a check fails", of(with(node("down", types.SpecStateFailed, NoVerdictMark), func(n *types.SpecReport) {
		n.AdditionalFailures = []types.AdditionalFailure{{State: types.SpecStateFailed, Failure: red.Failure}}
	})), gate.NoVerdict),
	Entry("is none after a panic", of(open, node("panics", types.SpecStatePanicked, "")), gate.NoVerdict),
	Entry("is none if no spec ran", of(node("later", types.SpecStateSkipped, "")), gate.NoVerdict),
	Entry("is none if the set-up failed", of(with(red, func(n *types.SpecReport) { n.LeafNodeType = types.NodeTypeBeforeSuite })), gate.NoVerdict),
	Entry("is none for a dry run", with(of(green), func(r *types.Report) { r.SuiteConfig.DryRun = true }), gate.NoVerdict),
	Entry("is none with a focused spec", with(of(green), func(r *types.Report) { r.SuiteHasProgrammaticFocus = true }), gate.NoVerdict),
	Entry("is none after an interrupt", with(of(green), func(r *types.Report) { r.SpecialSuiteFailureReasons = []string{"Interrupted by User"} }), gate.NoVerdict),
)

var _ = Describe("a shard", func() {
	It("has each spec once, and ordered specs together", func() {
		const total = 4
		sizes, owners := map[int]int{}, map[int]bool{}
		for i := range 400 {
			spec := node(strings.Repeat("x", i), types.SpecStatePassed, "")
			ordered := with(spec, func(n *types.SpecReport) { n.IsInOrderedContainer, n.ContainerHierarchyTexts = true, []string{"steps"} })
			held := 0
			for index := 1; index <= total; index++ {
				if InShard(shard.Shard{Index: index, Total: total}, spec) {
					held++
					sizes[index]++
				}
				if InShard(shard.Shard{Index: index, Total: total}, ordered) {
					owners[index] = true
				}
			}
			Expect(held).To(Equal(1))
		}
		Expect(sizes).To(HaveEach(BeNumerically("~", 100, 30)))
		Expect(owners).To(HaveLen(1))
	})
})

func shardOf(index int, ran, left string, verdict gate.Verdict) *Result {
	result := &Result{Shard: shard.Shard{Index: index, Total: 2}, Revision: "abc", Packages: []Package{{
		Path: "shop", Specs: []Spec{{Name: ran, Verdict: verdict}, {Name: "TestPlain", Verdict: gate.Pass}}, Elsewhere: []string{left},
	}}}
	result.Settle()
	return result
}

func merge(shards ...*Result) *Result {
	var paths []string
	for _, result := range shards {
		data, err := json.Marshal(result)
		Expect(err).NotTo(HaveOccurred())
		path := filepath.Join(GinkgoT().TempDir(), "result.json")
		Expect(os.WriteFile(path, data, 0o600)).To(Succeed())
		paths = append(paths, path)
	}
	return Merge(paths)
}

var _ = Describe("a merge", func() {
	first, second := shardOf(1, "a", "b", gate.Pass), shardOf(2, "b", "a", gate.Incomplete)

	It("gives the worst verdict, and lists a plain test once", func() {
		merged := merge(second, first)
		Expect(merged.Verdict).To(Equal(gate.Incomplete))
		Expect(merged.Packages[0].Specs).To(HaveLen(3))
	})

	It("is FAIL for a failure beside a missing shard", func() {
		Expect(merge(shardOf(1, "a", "b", gate.Fail))).To(And(HaveField("Verdict", gate.Fail), HaveField("Problems", HaveLen(1))))
	})

	DescribeTable("gives no verdict", func(other *Result, reason string) {
		shards := []*Result{first}
		if other != nil {
			shards = append(shards, other)
		}
		merged := merge(shards...)
		Expect(merged.Verdict).To(Equal(gate.NoVerdict))
		Expect(json.Marshal(merged)).To(ContainSubstring(reason))
	},
		Entry("if a shard is missing", nil, "shard 2/2 is missing"),
		Entry("for a shard given twice", first, "shard 1/2 is in both"),
		Entry("for another commit", new(with(*second, func(r *Result) { r.Revision = "def" })), "different commits"),
		Entry("for another split", new(with(*second, func(r *Result) { r.Shard.Total = 3 })), "different numbers of shards"),
		Entry("if no shard ran a spec", shardOf(2, "c", "a", gate.Pass), `no shard ran \"b\"`),
		Entry("if a shard lacks a package", new(with(*second, func(r *Result) { r.Packages = []Package{} })), "not every shard ran this package"),
		Entry("for a verdict that it does not know", shardOf(2, "b", "a", "MAYBE"), "MAYBE"),
	)
})

var _ = Describe("a stored result", func() {
	read := func(edit func(string) string) ([]*Result, error) {
		frozen, err := os.ReadFile("testdata/v1.json")
		Expect(err).NotTo(HaveOccurred())
		path := filepath.Join(GinkgoT().TempDir(), "result.json")
		Expect(os.WriteFile(path, []byte(edit(string(frozen))), 0o600)).To(Succeed())
		return shardResults.Read([]string{path})
	}

	DescribeTable("is read", func(edit func(string) string) {
		results, err := read(edit)
		Expect(err).NotTo(HaveOccurred())
		Expect(results[0].Shard).To(Equal(shard.Shard{Index: 1, Total: 2}))
		Expect(results[0].Packages[0].Specs[0].Checks[0].Coverage.Interaction).To(Equal(75))
	},
		Entry("in version 1", strings.Clone),
		Entry("with a BOM and CRLF", func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }),
		Entry("in UTF-16", func(text string) string {
			wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return wide
		}),
	)

	DescribeTable("is refused", func(edit func(string) string, reason string) {
		Expect(read(edit)).Error().To(MatchError(ContainSubstring(reason)))
	},
		Entry("in a newer version", strings.NewReplacer(`"version": 1`, `"version": 2`).Replace, "upgrade clonegate"),
		Entry("when cut short", func(text string) string { return text[:200] }, "is cut short"),
		Entry("when it is an error document", func(string) string { return `{"error": "interrupted"}` }, "could not run"),
	)
})

func FuzzResult(f *testing.F) {
	frozen, _ := os.ReadFile("testdata/v1.json")
	f.Add(frozen)
	f.Fuzz(func(t *testing.T, data []byte) {
		path := filepath.Join(t.TempDir(), "result.json")
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		results, err := shardResults.Read([]string{path})
		if err == nil && results[0].Shard.Total > 1 && Merge([]string{path}).Verdict == gate.Pass {
			t.Error("one of several shards passed")
		}
	})
}
