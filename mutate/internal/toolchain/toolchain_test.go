package toolchain

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func read(output string) Outcome {
	log := newTestLog()
	for piece := range strings.SplitAfterSeq(output, " ") {
		_, _ = log.Write([]byte(piece))
	}
	return log.outcome()
}

var _ = Describe("a test binary's output", func() {
	It("gives each test's state, and the innermost failures", func() {
		outcome := read("\x16=== RUN   TestA\n\x16=== RUN   TestA/x_y\nwhy\x16--- FAIL: TestA/x_y (0.00s)\n\x16--- FAIL: TestA (0.00s)\n\x16--- SKIP: TestB (0.00s)\n")
		Expect(outcome.State("TestA/x y")).To(Equal(Failed))
		Expect(outcome.State("TestB")).To(Equal(Skipped))
		Expect(outcome.State("TestC")).To(Equal(Absent))
		Expect(outcome.Failures()).To(Equal([]string{"TestA/x_y"}))
	})

	It("is not believed when a test only prints a failure", func() {
		Expect(read("\x16--- PASS: TestA (0.00s)\n--- FAIL: TestA (0.00s)\n").State("TestA")).To(Equal(Passed))
	})

	It("is kept in bounded memory", func() {
		outcome := read("first" + strings.Repeat("again and again", 50_000) + "last\x16--- PASS: TestA (0.00s)")
		Expect(len(outcome.Output)).To(BeNumerically("<", 4*keptBytes))
		Expect(outcome.Output).To(And(HavePrefix("first"), HaveSuffix("last")))
		Expect(outcome.State("TestA")).To(Equal(Passed))
	})

	DescribeTable("that stops in a test means", func(cutShort string, want State) {
		outcome := read("\x16=== RUN   TestA\n")
		outcome.CutShort = cutShort
		outcome.settle()
		Expect(outcome.State("TestA")).To(Equal(want))
	},
		Entry("a failure if the binary crashed", "", Failed),
		Entry("no failure if it was cut short", "was killed", Expired),
	)
})

var _ = Describe("GOFLAGS", func() {
	It("keeps its flags and its overlay, and loses coverage", func() {
		m := &Module{Root: "root", scratch: filepath.Join(GinkgoT().TempDir(), "a space")}
		Expect(os.Mkdir(m.scratch, 0o700)).To(Succeed())
		theirs := filepath.Join(m.scratch, "theirs.json")
		Expect(os.WriteFile(theirs, []byte(`{"Replace": {"a.go": "b.go"}}`), 0o600)).To(Succeed())
		Expect(m.takeFlags(`-cover -tags=x "-overlay=` + theirs + `" --coverpkg=all '-ldflags=-X a=b'`)).To(Succeed())
		view, err := m.With(map[string][]byte{"c.go": nil})
		Expect(err).NotTo(HaveOccurred())
		ours := filepath.Join(view.dir, "overlay.json")
		Expect(view.goflags).To(Equal(`-tags=x '-ldflags=-X a=b' "-overlay=` + ours + `"`))
		var overlay overlayFile
		data, _ := os.ReadFile(ours)
		Expect(json.Unmarshal(data, &overlay)).To(Succeed())
		Expect(overlay.Replace).To(And(HaveKeyWithValue("a.go", "b.go"), HaveKey(m.Abs("c.go"))))
	})

	It("does not let a patch change go.mod", func() {
		m := &Module{scratch: GinkgoT().TempDir(), flags: []string{"-mod=mod"}}
		view, err := m.With(map[string][]byte{"c.go": nil})
		Expect(err).NotTo(HaveOccurred())
		Expect(view.goflags).To(HavePrefix("-mod=readonly "))
	})
})

func FuzzTestLog(f *testing.F) {
	f.Add("\x16=== RUN   TestA\n\x16--- FAIL: TestA (0.00s)\n")
	f.Fuzz(func(t *testing.T, output string) {
		if failures := read(output).Failures(); len(failures) > 0 && !strings.Contains(output, "\x16") {
			t.Fatalf("read failures %q from output with no frame", failures)
		}
	})
}
