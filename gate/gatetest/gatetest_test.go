package gatetest_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/gatetest"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/testsite"
	. "github.com/clonegate/clonegate/matchers"
)

func TestMain(m *testing.M) {
	testsite.SlowExamples()
	os.Exit(gatetest.Main(m))
}

func TestGatetest(t *testing.T) {
	testsite.Slow(t)
	gatetest.RunSpecs(t, "gatetest")
}

var quick = []gate.Option{gate.AllowPrivateNetwork(), gate.Passes(1), gate.Viewport(320, 240)}

var shop = testsite.Config{
	Files: map[string]string{"/": testsite.Page(`<p id="price">10 EUR</p>`, "")},
	Edits: []testsite.Edit{{From: "10 EUR", To: "99 EUR"}},
}

func serveShop() *testsite.Site { return testsite.Serve(GinkgoTB(), shop) }

var _ = Describe("Check", func() {
	It("shares one browser, and attaches what it found", func(ctx SpecContext) {
		before, err := chromium.Get(gatetest.Context(ctx), chromium.Stepped)
		Expect(err).NotTo(HaveOccurred())
		site := serveShop()
		report := gatetest.Check(ctx, site.URL, quick...)
		Expect(report).To(And(BeEquivalent(), HaveBaseline(1), HaveCoverage("scroll", 100)))
		Expect(report.Archive).To(BeCompleteArchive())
		Expect(chromium.Get(gatetest.Context(ctx), chromium.Stepped)).To(BeIdenticalTo(before))

		entry := CurrentSpecReport().ReportEntries[0]
		Expect(entry.StringRepresentation()).To(MatchRegexp(`^PASS %s: no difference .*\nCoverage: code .*scroll 100%%.*\narchive: .+\nartefacts, kept if the spec fails: .+$`, site.URL))
		Expect(json.Marshal(entry.GetRawValue())).To(ContainSubstring(`"verdict":"PASS"`))
	})
})

// plainTest stands for the test of a user, whose failure must not be ours.
type plainTest struct {
	testing.TB
	fatal    string
	failed   bool
	cleanups []func()
}

func (t *plainTest) Cleanup(f func()) { t.cleanups = append(t.cleanups, f) }
func (t *plainTest) Failed() bool     { return t.failed }
func (t *plainTest) Log(...any)       {}
func (t *plainTest) Fatal(args ...any) {
	t.fatal, t.failed = fmt.Sprint(args...), true
}

func (t *plainTest) end() {
	for _, f := range slices.Backward(t.cleanups) {
		f()
	}
}

// asUser makes a stand-in test. Its checks are meant to go wrong, so `clonegate suite` is not told of them.
func asUser(t *testing.T) (*plainTest, context.Context, *WithT) {
	t.Setenv("CLONEGATE_SUITE_RECORDS", "")
	t.Setenv("CLONEGATE_ARTEFACTS", t.TempDir())
	t.Setenv("CLONEGATE_GOLDEN", "")
	t.Setenv("CI", "")
	user := &plainTest{TB: t}
	return user, gatetest.For(user), NewWithT(t)
}

func shopFor(t *testing.T) *testsite.Site { return testsite.Serve(t, shop) }

func TestArtefactsAreKeptOnlyForAFailure(t *testing.T) {
	for _, fails := range []bool{false, true} {
		user, ctx, g := asUser(t)
		report := gatetest.Check(ctx, shopFor(t).URL, quick...)
		user.failed = fails
		user.end()
		kept, _ := filepath.Glob(filepath.Join(os.Getenv("CLONEGATE_ARTEFACTS"), "*", "*"))
		if fails {
			g.Expect(kept).To(ContainElements(report.Archive, HaveSuffix("report.html"), HaveSuffix("report.json"), HaveSuffix("live.png"), HaveSuffix("replay.png")))
		} else {
			g.Expect(kept).To(BeEmpty())
		}
	}
}

func TestACheckEndsWithItsContext(t *testing.T) {
	user, ctx, g := asUser(t)
	ctx, cancel := context.WithCancelCause(ctx)
	site := testsite.Serve(t, testsite.Config{Handlers: map[string]http.HandlerFunc{"/": func(w http.ResponseWriter, r *http.Request) {
		cancel(errors.New("the spec's time is up"))
		testsite.Hang(w, r)
	}}})
	gatetest.Check(ctx, site.URL, quick...)
	g.Expect(user.fatal).To(MatchRegexp(`^clonegate: no verdict: .*the spec's time is up`))
}

func TestNoMatcherAcceptsACheckWithoutAVerdict(t *testing.T) {
	_, _, g := asUser(t)
	_, err := Not(HaveResidual()).Match(gatetest.Check(t.Context(), "nowhere"))
	g.Expect(err).To(MatchError(MatchRegexp(`^clonegate: no verdict: .*"nowhere" is neither`)))
}

func TestAMissingGoldenIsNoVerdict(t *testing.T) {
	user, ctx, g := asUser(t)
	golden := filepath.Join(t.TempDir(), "home.archive")
	gatetest.CheckGolden(ctx, shopFor(t).URL, golden, quick...)
	g.Expect(user.fatal).To(Equal("clonegate: no verdict: the golden archive " + golden + " is missing; record it with CLONEGATE_GOLDEN=record, and commit it"))
	g.Expect(golden).NotTo(BeAnExistingFile())
}

func TestRecordingInCIIsNoVerdict(t *testing.T) {
	user, ctx, g := asUser(t)
	t.Setenv("CLONEGATE_GOLDEN", "record")
	t.Setenv("CI", "true")
	gatetest.CheckGolden(ctx, shopFor(t).URL, filepath.Join(t.TempDir(), "home.archive"), quick...)
	g.Expect(user.fatal).To(ContainSubstring("was recorded, and in CI that is no check"))
}

func TestOnlyAnArchiveIsReplaced(t *testing.T) {
	user, ctx, g := asUser(t)
	t.Setenv("CLONEGATE_GOLDEN", "update")
	notes := filepath.Join(t.TempDir(), "notes.txt")
	g.Expect(os.WriteFile(notes, []byte("mine"), 0o600)).To(Succeed())
	gatetest.CheckGolden(ctx, shopFor(t).URL, filepath.Dir(notes), quick...)
	g.Expect(user.fatal).To(ContainSubstring("is not an archive, so it is not replaced"))
	g.Expect(notes).To(BeARegularFile())
}

var _ = Describe("a golden archive", Ordered, func() {
	var golden string
	BeforeAll(func() { golden = filepath.Join(GinkgoT().TempDir(), "testdata", "home.archive") })
	check := func(ctx context.Context, mode, url string, opts ...gate.Option) *gate.Report {
		GinkgoT().Setenv("CI", "")
		GinkgoT().Setenv("CLONEGATE_GOLDEN", mode)
		return gatetest.CheckGolden(ctx, url, golden, slices.Concat(quick, opts)...)
	}

	It("is recorded on request, and then holds a change against the page", func(ctx SpecContext) {
		Expect(check(ctx, "record", serveShop().URL)).To(BeEquivalent())
		changed := serveShop()
		changed.SetEdited(true)
		Expect(check(ctx, "record", changed.URL)).To(HaveResidual(gate.Text, OnTarget("#price"), HaveField("Replay", "99 EUR")))
	})

	It("is kept when its update does not pass", func(ctx SpecContext) {
		before, err := os.ReadFile(filepath.Join(golden, "commit.json"))
		Expect(err).NotTo(HaveOccurred())
		var visits atomic.Int32
		noisy := testsite.Serve(GinkgoTB(), testsite.Config{Handlers: map[string]http.HandlerFunc{"/": func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, testsite.Page(fmt.Sprint(visits.Add(1)), ""))
		}}})
		Expect(check(ctx, "update", noisy.URL, gate.Passes(2))).To(HaveVerdict(gate.Incomplete))
		Expect(os.ReadFile(filepath.Join(golden, "commit.json"))).To(Equal(before))
	})

	It("is updated, and then passes at another port", func(ctx SpecContext) {
		for _, mode := range []string{"update", ""} {
			changed := serveShop()
			changed.SetEdited(true)
			Expect(check(ctx, mode, changed.URL)).To(BeEquivalent())
		}
		Expect(os.ReadDir(filepath.Dir(golden))).To(HaveLen(1))
	})
})

var _ = Describe("a table", func() {
	var original, rebuilt *testsite.Site
	BeforeEach(func() {
		config := testsite.Config{
			Files: map[string]string{"/cart": testsite.Page(`<p id="note"></p>`, `note.textContent = innerWidth < 400 ? "narrow" : "wide"`)},
			Edits: []testsite.Edit{{From: `"narrow" : "wide"`, To: `innerWidth : innerWidth`}},
		}
		original, rebuilt = testsite.Serve(GinkgoTB(), config), testsite.Serve(GinkgoTB(), config)
		rebuilt.SetEdited(true)
	})

	gatetest.DescribePages("checks", gatetest.Table{
		Site:      func() string { return rebuilt.URL + "/" },
		Reference: func() string { return original.URL },
		Pages: []gatetest.Row{{Path: "/cart", Should: HaveResidual(OnTarget("#note"), Satisfy(func(f gate.Field) bool {
			return strings.HasPrefix(CurrentSpecReport().LeafNodeText, "/cart at "+f.Replay+"x")
		}))}},
		Viewports: []gatetest.Viewport{gatetest.Phone, {Width: 500, Height: 300}},
		Options:   quick,
	}, Label("table"))
})
