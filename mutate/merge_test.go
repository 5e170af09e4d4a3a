package mutate_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/mutate"
)

func stored(text string) string {
	path := filepath.Join(GinkgoT().TempDir(), "shard.json")
	Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	return path
}

// shardOf stores the report of one entry of the corpus a, b. It claims PASS whatever the status.
func shardOf(id string, status mutate.Status, edits ...func(*mutate.Report)) string {
	report := mutate.Report{
		Version: 1, Verdict: gate.Pass, Corpus: "sha256:1", Revision: "abc",
		Results: []mutate.Result{{Entry: mutate.Entry{ID: id}, Status: status}},
		NotRun:  slices.DeleteFunc([]string{"a", "b"}, func(other string) bool { return other == id }),
	}
	for _, edit := range edits {
		edit(&report)
	}
	data, err := json.Marshal(report)
	Expect(err).NotTo(HaveOccurred())
	return stored(string(data))
}

var _ = Describe("a verdict", func() {
	DescribeTable("beside one caught entry", func(status mutate.Status, exitCode int) {
		report, err := mutate.Merge([]string{shardOf("a", mutate.Caught), shardOf("b", status)}, true)
		Expect(err).NotTo(HaveOccurred())
		Expect(report.Verdict.ExitCode()).To(Equal(exitCode))
	},
		EntryDescription("%s exits %d"),
		Entry(nil, mutate.Caught, 0), Entry(nil, mutate.Survived, 1), Entry(nil, mutate.WrongTest, 1),
		Entry(nil, mutate.NotApplied, 2), Entry(nil, mutate.NotBuilt, 2), Entry(nil, mutate.NoSuchTest, 2), Entry(nil, mutate.TimedOut, 2), Entry(nil, mutate.Flaky, 2),
	)

	It("is FAIL for a finding, whatever went unmeasured", func() {
		Expect(mutate.Merge([]string{shardOf("a", mutate.TimedOut), shardOf("b", mutate.Survived)}, false)).To(HaveField("Verdict", gate.Fail))
	})

	It("is INCOMPLETE when entries were left out, unless that is accepted", func() {
		paths := []string{shardOf("a", mutate.Caught)}
		Expect(mutate.Merge(paths, false)).To(And(HaveField("Verdict", gate.Incomplete), HaveField("NotRun", ConsistOf("b"))))
		Expect(mutate.Merge(paths, true)).To(HaveField("Verdict", gate.Pass))
	})
})

var _ = Describe("a merge", func() {
	It("reads a report of version 1, also after a byte order mark", func() {
		frozen, err := os.ReadFile("testdata/report-v1.json")
		Expect(err).NotTo(HaveOccurred())
		result := only(mutate.Merge([]string{stored("\ufeff" + string(frozen))}, false))
		Expect(result).To(And(HaveField("ID", "free"), HaveField("Status", mutate.Caught), HaveField("Location.EndColumn", 47)))
	})

	DescribeTable("refuses", func(second func() string, message string) {
		Expect(mutate.Merge([]string{shardOf("a", mutate.Caught), second()}, true)).Error().To(MatchError(ContainSubstring(message)))
	},
		Entry("a shard given twice", func() string { return shardOf("a", mutate.Caught) }, `"a" is in both`),
		Entry("another corpus", func() string { return shardOf("b", mutate.Caught, func(r *mutate.Report) { r.Corpus = "sha256:2" }) }, "different"),
		Entry("another commit", func() string { return shardOf("b", mutate.Caught, func(r *mutate.Report) { r.Revision = "def" }) }, "different"),
		Entry("the report of a check", func() string { return shardOf("b", mutate.Applies) }, "not a shard's report"),
		Entry("a newer report", func() string { return stored(`{"version": 2, "results": 7}`) }, "format version 2"),
		Entry("a shard that could not run", func() string { return stored(`{"error": "red"}`) }, `could not run: "red"`),
		Entry("other JSON", func() string { return stored(`{}`) }, "not a shard's report"),
		Entry("an empty file", func() string { return stored("") }, "not a shard's report"),
	)
})
