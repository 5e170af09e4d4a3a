package mutate_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/tools/txtar"

	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/mutate"
)

// shop is the module of testdata/shop.txtar, unpacked.
var shop string

var _ = BeforeSuite(func() {
	archive, err := txtar.ParseFile("testdata/shop.txtar")
	Expect(err).NotTo(HaveOccurred())
	files, err := txtar.FS(archive)
	Expect(err).NotTo(HaveOccurred())
	shop = filepath.Join(GinkgoT().TempDir(), "the shop")
	Expect(os.CopyFS(shop, files)).To(Succeed())
})

// bug is an entry. Its file is cart.go, and its package the root, unless it says otherwise.
type bug struct {
	File    string `json:"file"`
	In      string `json:"in,omitempty"`
	Find    string `json:"find"`
	Replace string `json:"replace"`
	Package string `json:"package"`
	Expect  string `json:"expect"`
}

func boundary(expect string) bug {
	return bug{In: "Free", Find: "total >= 50", Replace: "total > 50", Expect: expect}
}

func inFree(replace string) bug {
	return bug{In: "Free", Find: "return total >= 50", Replace: replace, Expect: "TestFree"}
}

func withCorpus(dir string, bugs ...bug) mutate.Options {
	GinkgoHelper()
	options := mutate.Options{Dir: dir, Corpus: GinkgoT().TempDir()}
	for i, b := range bugs {
		b.File, b.Package = cmp.Or(b.File, "cart.go"), cmp.Or(b.Package, ".")
		data, err := json.Marshal(b)
		Expect(err).NotTo(HaveOccurred())
		text := fmt.Sprintf(`{"id": "bug-%d", "why": "test", %s`, i, data[1:])
		Expect(os.WriteFile(filepath.Join(options.Corpus, fmt.Sprint(i, ".yaml")), []byte(text), 0o600)).To(Succeed())
	}
	return options
}

func only(report *mutate.Report, err error) mutate.Result {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	Expect(report.Results).To(HaveLen(1))
	return report.Results[0]
}

// expectResult looks for evidence in the result's reason, output, catchers and candidates.
func expectResult(result mutate.Result, status mutate.Status, evidence string) {
	GinkgoHelper()
	Expect(fmt.Sprintln(result.Status, result.Reason, result.CaughtBy, result.Nearest, result.Output)).To(And(HavePrefix(string(status)), ContainSubstring(evidence)))
}

// batch runs the bugs of a table as one corpus, so that the unpatched tests are linked once.
type batch struct {
	bugs    []bug
	results []mutate.Result
}

func (t *batch) entry(name string, b bug, status mutate.Status, evidence string) TableEntry {
	t.bugs = append(t.bugs, b)
	return Entry(name, Offset(1), b, status, evidence)
}

func (t *batch) result(ctx context.Context, dir string, b bug) mutate.Result {
	GinkgoHelper()
	// A process that runs only some of the specs would pay for the rest.
	if config, _ := GinkgoConfiguration(); len(config.FocusStrings) > 0 || config.ParallelTotal > 1 {
		return only(mutate.Run(ctx, withCorpus(dir, b)))
	}
	if t.results == nil {
		report, err := mutate.Run(ctx, withCorpus(dir, t.bugs...))
		Expect(err).NotTo(HaveOccurred())
		t.results = report.Results
	}
	id := fmt.Sprint("bug-", slices.Index(t.bugs, b))
	return t.results[slices.IndexFunc(t.results, func(result mutate.Result) bool { return result.ID == id })]
}

func snapshot(dir string) map[string]time.Time {
	times := map[string]time.Time{}
	Expect(filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			times[path] = info.ModTime()
		}
		return err
	})).To(Succeed())
	return times
}

var _ = Describe("a run", func() {
	price := func(in, find, replace string) bug {
		return bug{File: "cmd/price/main.go", In: in, Find: find, Replace: replace, Package: "e2e", Expect: "TestProgram"}
	}
	goTests := &batch{}
	DescribeTable("of go tests",
		func(ctx SpecContext, b bug, status mutate.Status, evidence string) {
			before := snapshot(shop)
			expectResult(goTests.result(ctx, shop, b), status, evidence)
			Expect(snapshot(shop)).To(Equal(before))
		},
		goTests.entry("catches a bug", boundary("TestFree"), mutate.Caught, "charged for shipping"),
		goTests.entry("catches it in a subtest", boundary("TestFree/at the limit (50)"), mutate.Caught, "charged for shipping"),
		goTests.entry("catches a crash, and adds its import", inFree("os.Exit(1); return true"), mutate.Caught, "[TestFree]"),
		goTests.entry("catches a bug in an embedded file", bug{File: "page.js", Find: ">= 50", Replace: "> 50", Expect: "TestPage"}, mutate.Caught, "[TestPage]"),
		goTests.entry("catches a bug that orphans an import", bug{In: "Label", Find: "strconv.Itoa(total)", Replace: `strings.Repeat("I", total)`, Expect: "TestTax"}, mutate.Caught, "[TestTax]"),
		goTests.entry("reports a survivor", bug{In: "Untested", Find: "total + 1", Replace: "total", Expect: "TestFree"}, mutate.Survived, "every test of package . passes"),
		goTests.entry("does not credit a test that is red anyway", bug{File: "red/red.go", In: "One", Find: "1", Replace: "2", Package: "red", Expect: "TestGreen"}, mutate.Survived, "did not fail without"),
		goTests.entry("does not credit a test that the bug skips", bug{In: "Supported", Find: "true", Replace: "false", Expect: "TestTax"}, mutate.Survived, "skips itself"),
		goTests.entry("names the test that did catch it", boundary("TestFree/above"), mutate.WrongTest, "[TestFree/at_the_limit_(50)]"),
		goTests.entry("does not credit a crash before the test", bug{In: "rate", Find: "20", Replace: `func() int { panic("early") }()`, Expect: "TestTax"}, mutate.WrongTest, "outside any test"),
		goTests.entry("shows what is near a stale patch", bug{In: "Free", Find: "total >= 40", Expect: "TestFree"}, mutate.NotApplied, "cart.go 13 Free total >= 50"),
		goTests.entry("does not apply to a missing file", bug{File: "gone.go", In: "F", Find: "1", Expect: "TestFree"}, mutate.NotApplied, "there is no file gone.go"),
		goTests.entry("does not apply to a file behind a build tag", bug{File: "cart_other.go", In: "Hidden", Find: "1", Replace: "2", Expect: "TestFree"}, mutate.NotApplied, "build tags"),
		goTests.entry("does not apply to a file that is not embedded", bug{File: "notes.txt", Find: "not", Expect: "TestFree"}, mutate.NotApplied, "nor embedded"),
		goTests.entry("does not apply to a package that is not imported", bug{File: "red/red.go", In: "One", Find: "1", Replace: "2", Expect: "TestFree"}, mutate.NotApplied, "not built from red/red.go"),
		goTests.entry("does not credit a compile error", inFree("return missing"), mutate.NotBuilt, "cart.go:13:36: undefined: missing"),
		goTests.entry("does not credit a patch that compiles only beside the original", bug{In: "Fee", Find: "return fee", Replace: "return 3", Expect: "TestTax"}, mutate.NotBuilt, "declared and not used"),
		goTests.entry("reports a test that is gone", boundary("TestFre"), mutate.NoSuchTest, `no test called "TestFre"`),
		goTests.entry("reports a subtest that is gone", boundary("TestFree/below"), mutate.NoSuchTest, "no test or spec"),
		goTests.entry("reports a test that is skipped", boundary("TestSkipped"), mutate.NoSuchTest, "skipped"),
		goTests.entry("reaches a program that the test builds", price("main", "100", "200"), mutate.Caught, "40"),
		goTests.entry("reports a survivor in such a program", price("unused", "1", "2"), mutate.Survived, "passes"),
		goTests.entry("does not credit a compile error in such a program", price("main", "100", "missing"), mutate.NotBuilt, "undefined: missing"),
		goTests.entry("does not credit a signature that breaks such a program", bug{In: "Tax", Find: "total int", Replace: "total, _ int", Package: "e2e", Expect: "TestProgram"}, mutate.NotBuilt, "not enough arguments"),
		goTests.entry("does not apply to a package that the test never builds", bug{File: "red/red.go", In: "One", Find: "1", Replace: "2", Package: "e2e", Expect: "TestProgram"}, mutate.NotApplied, "neither import nor build"),
	)

	spec := func(in, find, replace, expect string) bug {
		return bug{"mutate/testdata/specs/specs.go", in, find, replace, "mutate/testdata/specs", "Shipping (EU) " + expect}
	}
	wholeSuite := spec("wait", "{}", "{ <-done }", "")
	wholeSuite.Expect = "TestSpecs"
	specs := &batch{}
	DescribeTable("of Ginkgo specs",
		func(ctx SpecContext, b bug, status mutate.Status, evidence string) {
			expectResult(specs.result(ctx, ".", b), status, evidence)
		},
		specs.entry("catches a bug", spec("free", "50", "51", "is free at $50"), mutate.Caught, "wrong"),
		specs.entry("catches a crash", spec("free", "return total >= 50", `go panic("lost"); select {}`, "is free at $50"), mutate.Caught, "lost"),
		specs.entry("does not credit a spec with a like name", spec("free", "50", "51", "is free"), mutate.WrongTest, "[Express Shipping (EU) is free Shipping (EU) is free at $50 "),
		specs.entry("does not credit a failed set-up", spec("setUp", "true", "false", "is free"), mutate.WrongTest, "[BeforeSuite]"),
		specs.entry("does not credit a spec's own timeout", spec("wait", "{}", "{ <-done }", "is prompt"), mutate.TimedOut, "time limit of its own"),
		specs.entry("does not credit that timeout to the go test that runs the specs", wholeSuite, mutate.TimedOut, "time limit of its own"),
		specs.entry("runs what a spec of an Ordered container needs", spec("free", "50", "51", "of a cart is free once it is full"), mutate.Caught, "wrong"),
		specs.entry("runs what lets such a spec notice", spec("free", "50", "51", "of a cart is free if it is full"), mutate.Caught, "wrong"),
		specs.entry("does not credit the spec before it", spec("price", "25", "26", "of a cart is free once it is full"), mutate.WrongTest, "[Shipping (EU) of a cart fills]"),
		specs.entry("reports a pending spec", spec("free", "50", "51", "is pending"), mutate.NoSuchTest, "pending"),
		specs.entry("reports a spec that is gone", spec("free", "50", "51", "is"), mutate.NoSuchTest, "no test or spec"),
	)

	It("does not credit a hang", func(ctx SpecContext) {
		options := withCorpus(shop, inFree("select {}"))
		options.Timeout = 300 * time.Millisecond
		expectResult(only(mutate.Run(ctx, options)), mutate.TimedOut, "still running after 300ms")
	})

	It("applies patches when GOFLAGS asks for coverage, and keeps its tags", func(ctx SpecContext) {
		GinkgoT().Setenv("GOFLAGS", "-cover -tags=never")
		options := withCorpus(shop, boundary("TestFree"), bug{File: "cart_other.go", In: "Hidden", Find: "1", Replace: "2", Expect: "TestFree"})
		Expect(mutate.Run(ctx, options)).To(HaveField("Results", HaveExactElements(HaveField("Status", mutate.Caught), HaveField("Status", mutate.Survived))))
	})

	It("keeps the runs of one package apart", func(ctx SpecContext) {
		GinkgoT().Setenv("SHOP_LOCKS", GinkgoT().TempDir())
		harmless := bug{File: "lock/lock.go", In: "Unused", Find: "1", Replace: "2", Package: "lock", Expect: "TestHoldsAFile"}
		options := withCorpus(shop, harmless, harmless)
		options.Jobs = 2
		Expect(mutate.Run(ctx, options)).To(HaveField("Results", HaveEach(HaveField("Status", mutate.Survived))))
	})

	DescribeTable("does not credit a test", func(ctx SpecContext, failingRuns, evidence string) {
		GinkgoT().Setenv("SHOP_RUNS", GinkgoT().TempDir())
		GinkgoT().Setenv("SHOP_FAILING_RUNS", failingRuns)
		harmless := bug{File: "flaky/flaky.go", In: "Unused", Find: "1", Replace: "2", Package: "flaky", Expect: "TestFlaky"}
		expectResult(only(mutate.Run(ctx, withCorpus(shop, harmless))), mutate.Flaky, evidence)
	},
		Entry("that fails once by chance", "2", "but not in 3 more runs"),
		Entry("that passes only its first run", "2 3 4", "did not pass without it"),
	)

	DescribeTable("gives no verdict",
		func(ctx SpecContext, pkg, expect, message string) {
			b := boundary(expect)
			b.Package = pkg
			Expect(mutate.Run(ctx, withCorpus(shop, boundary("TestFree"), b))).Error().To(MatchError(ContainSubstring(message)))
		},
		Entry("when a named test is red unpatched", "red", "TestRed", "always red"),
		Entry("when a named test passes only after another", ".", "TestFreeAfterAnother", "fails when run alone"),
		Entry("when the tests do not build unpatched", "broken", "TestBroken", "undefined: missing"),
	)

	It("reports progress, and leaves nothing behind when cancelled", func(spec SpecContext) {
		options := withCorpus(shop, inFree("select {}"))
		temporary := GinkgoT().TempDir()
		GinkgoT().Setenv("TMPDIR", temporary)
		ctx, cancel := context.WithCancel(spec)
		defer cancel()
		_, err := mutate.Run(progress.With(ctx, func(message string) {
			if strings.HasPrefix(message, "0 of 1 done") {
				time.AfterFunc(500*time.Millisecond, cancel)
			}
		}), options)
		Expect(err).To(MatchError(context.Canceled))
		Expect(os.ReadDir(temporary)).To(BeEmpty())
	})
})

var _ = DescribeTable("a check",
	func(ctx SpecContext, b bug, status mutate.Status, evidence string) {
		expectResult(only(mutate.Check(ctx, withCorpus(shop, b))), status, evidence)
	},
	Entry("runs no test", boundary("TestFreeAfterAnother"), mutate.Applies, ""),
	Entry("finds a stale patch", bug{In: "Free", Find: "total >= 40", Expect: "TestFree"}, mutate.NotApplied, "total >= 50"),
	Entry("finds a file outside the build", bug{File: "red/red.go", In: "One", Find: "1", Replace: "2", Expect: "TestFree"}, mutate.NotApplied, "not built from"),
	Entry("finds a type error", inFree("return total"), mutate.NotBuilt, "cannot use total"),
	Entry("finds a patch that breaks only the tests", bug{In: "Free", Find: "total int", Replace: "total, _ int", Expect: "TestFree"}, mutate.NotBuilt, "cart_test.go"),
	Entry("finds a test that is gone", boundary("TestGone"), mutate.NoSuchTest, "TestGone"),
)
