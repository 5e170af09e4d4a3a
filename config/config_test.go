package config_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/config"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/gatetest"
	"github.com/clonegate/clonegate/internal/settings"
)

func TestConfig(t *testing.T) { gatetest.RunSpecs(t, "config") }

func saved(name, content string) string {
	GinkgoHelper()
	path := filepath.Join(GinkgoT().TempDir(), name)
	Expect(os.WriteFile(path, []byte(content), 0o644)).To(Succeed())
	return path
}

func loaded(content string) *config.File {
	GinkgoHelper()
	file, err := config.Load(saved("clonegate.yaml", content))
	Expect(err).NotTo(HaveOccurred())
	return file
}

var _ = Describe("Load", func() {
	It("reads the frozen sample", func() {
		file, err := config.Load("testdata/v1.yaml")
		Expect(err).NotTo(HaveOccurred())
		Expect(file.Pages).To(HaveLen(3))
		home, search, cart := file.Pages[0], file.Pages[1], file.Pages[2]
		Expect(home.Viewports).To(Equal([]settings.Size{{Width: 1280, Height: 720}, {Width: 390, Height: 844}}))
		Expect(home.Allow).To(ConsistOf(And(HaveField("Line", 13), HaveField("Kinds", []gate.Kind{gate.Text, gate.Pixels}))))
		Expect(home.AllowRequests).To(Equal([]string{"POST /graphql"}))

		Expect(search.Compare).To(Equal(gate.Visible))
		Expect(search.Tolerance).To(Equal(gate.Tolerance{LayoutPx: 0.5, Channel: 2, Pixels: 40}))
		Expect(search.Allow).To(HaveLen(2))
		Expect(search.Steps).To(Equal([]archive.Action{
			{Do: "click", On: &archive.Control{Label: "#accept", Selector: "#accept"}},
			{Do: "type", Text: "desk lamp", On: &archive.Control{Label: "input[name=q]", Selector: "input[name=q]"}},
			{Do: "key", Text: "Enter", WaitMs: 2000}, {Do: "scroll", Y: 400},
		}))

		Expect(cart.Target).To(Equal(filepath.Join("testdata", "golden", "cart.archive")))
		Expect(cart.Driving).To(And(HaveField("StorageState", filepath.Join("testdata", "auth", "user.json")), HaveField("RealClock", true), HaveField("Interact", HaveValue(BeFalse()))))
		Expect(cart.Budgets).To(Equal(archive.Budgets{WallMs: 90_000, Bytes: 1 << 20}))
		Expect(cart.Viewports).To(BeEmpty())
	})

	It("keeps one page's entries from another", func() {
		entry := func(id string) string {
			return fmt.Sprintf(`{field: "text:#%s", category: platform, rationale: x}`, id)
		}
		file := loaded(fmt.Sprintf("allow: [%s, %s, %s]\npages:\n- {url: 'http://a.test', allow: %s}\n- {url: 'http://b.test', allow: %s}", entry("x"), entry("y"), entry("z"), entry("a"), entry("b")))
		Expect(file.Pages[0].Allow[3].Field).To(Equal("text:#a"))
		Expect(file.For("HTTP://b.test/").Allow).To(And(HaveLen(4), ContainElement(HaveField("Field", "text:#b"))))
		Expect(file.For("http://c.test/").Allow).To(HaveLen(3))
	})

	It("gives a target the file's against", func() {
		file := loaded("target: http://a.test\nagainst: http://b.test\nstorageState: s.json\npages: [{path: /x}, {path: /own, against: own-replay, storageState: none}]")
		Expect(file.For("http://a.test/x").Against).To(Equal("http://b.test/x"))
		Expect(file.For("http://a.test/unlisted").Against).To(Equal("http://b.test/unlisted"))
		Expect(file.For("http://a.test/own")).To(And(HaveField("Against", ""), HaveField("StorageState", "")))
		Expect(loaded("pages: {url: 'http://a.test/x', against: 'http://b.test/x'}").One("http://a.test/x/")).Error().To(MatchError(ContainSubstring("for another target")))
		Expect(file.One("http://a.test")).To(HaveField("Against", "http://b.test"))
		Expect(file.One("http://a.test.example/x")).Error().To(HaveOccurred())
		Expect(file.One("http://a.test.example/x", gate.Against("http://c.test"))).To(HaveField("Against", "http://c.test"))
	})

	It("reads a file as people save and spell it", func() {
		clean := loaded("pages:\n  - target: http://a.test\n    compare: visible\n    allowPrivateNetwork: true\n    maxTime: 5s\n")
		Expect(loaded("\ufeff---\r\nPages:\r\n  - URL: http://a.test \r\n    compare: Visible\r\n    allow-private-network: yes\r\n    max_time: 5 s\r\n").Pages).To(BeComparableTo(clean.Pages, cmpopts.IgnoreUnexported(settings.Values{})))
	})

	DescribeTable("refuses, with its line,",
		func(content string, line int, message string) {
			_, err := config.Load(saved("clonegate.yaml", content))
			Expect(err).To(MatchError(And(ContainSubstring("clonegate.yaml:%d: ", line), ContainSubstring(message))))
		},
		Entry("an empty file", "# nothing\n", 1, "the file is empty"),
		Entry("an empty against", "target: http://a.test\nagainst: ''", 2, "against is empty"),
		Entry("a null against", "target: http://a.test\nagainst: ~", 2, "against is empty"),
		Entry("an against with nothing", "target: http://a.test\nagainst:", 2, "against has no value"),
		Entry("a list with nothing", "target: http://a.test\nonlyHosts:", 2, "write [] for none"),
		Entry("names with no commas between", "keepCookies: a b", 1, "put commas between"),
		Entry("a newer version", "novelty: 1\nversion: 2", 2, "upgrade clonegate"),
		Entry("an unknown key", "passes: 2\nviewport: 800x600", 2, "did you mean viewports?"),
		Entry("an unknown key of an entry", "allow:\n  - field: text:#a\n    reason: x", 3, `"reason" is unknown in an allow entry`),
		Entry("a key given twice", "pages: [http://a.test]\npages: [http://b.test]", 2, "given twice"),
		Entry("a second document", "pages: [http://a.test]\n---\npages: [http://b.test]", 2, "a second YAML document"),
		Entry("a Markdown fence", "```yaml\npasses: 2\n```", 1, "remove the Markdown fence"),
		Entry("a no-break space", "passes:\u00a02\nclock: real", 1, "a no-break space follows"),
		Entry("bad YAML", "pages:\n\t- x", 2, "not valid YAML"),
		Entry("another encoding", "passes: 2\nlocale: caf\xe9\n", 2, "save the file as UTF-8"),
		Entry("a selector read as a comment", "steps:\n  - click: #menu", 2, "in quotes"),
		Entry("a selector cut short by a comment", "allow:\n  - selector: main #price\n    kinds: text\n    category: platform\n    rationale: x", 2, `reads "#price" as a comment`),
		Entry("a wholesale entry", "allow:\n  - {selector: body, kinds: text, category: platform, rationale: x}", 2, "wholesale"),
		Entry("a wholesale tolerance", "tolerances:\n  channel: 255", 2, "out of range"),
		Entry("a viewport out of range", "viewports:\n  - 800x600\n  - 9x9", 3, "out of range"),
		Entry("a time with no unit", "steps:\n  - wait: 2", 2, "with its unit"),
		Entry("two steps under one dash", "steps:\n  - click: a\n    hover: b", 3, "its own dash"),
		Entry("an unknown key to press", "steps:\n  - key: Return key", 2, "this step presses"),
		Entry("a bad request pattern", "passes: 2\nallowRequests: graphql", 2, "not a method and a path"),
		Entry("a bad URL", "pages:\n  - ftp://a.test", 2, "not a valid http"),
		Entry("a page with no target", "pages:\n  - path: /a", 2, "has no target"),
		Entry("an against that may not fit", "against: http://b.test\npages:\n  - http://a.test/cart", 3, "may not fit"),
		Entry("too many gates", "viewports: [99x99, 98x98]\npages:"+strings.Repeat("\n  - http://a.test", 1001), 1003, "more than 2000 gates"),
		Entry("aliases that multiply", "keepCookies: &a ["+strings.Repeat("a,", 9000)+"a]\npages:"+strings.Repeat("\n  - {url: 'http://a.test', keepCookies: *a}", 99), 1, "aliases"),
	)

	It("refuses a file over the limit", func() {
		_, err := config.Load(saved("big.yaml", strings.Repeat("#\n", 1<<20)))
		Expect(err).To(MatchError(ContainSubstring("limit of 1 MiB")))
	})
})

func FuzzLoad(f *testing.F) {
	sample, err := os.ReadFile("testdata/v1.yaml")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(sample)
	f.Add([]byte("pages: &a [*a, {steps: *a}]"))
	path := filepath.Join(f.TempDir(), "clonegate.yaml")
	f.Fuzz(func(t *testing.T, data []byte) {
		g := NewWithT(t)
		g.Expect(os.WriteFile(path, data, 0o644)).To(Succeed())
		file, err := config.Load(path)
		if err != nil {
			g.Expect(err).To(MatchError(MatchRegexp(`^[^\n]*clonegate\.yaml:\d+: `)))
			return
		}
		for _, page := range file.Pages {
			g.Expect(page.Target).NotTo(BeEmpty())
			for _, entry := range page.Allow {
				g.Expect(entry.Validate()).To(Succeed())
			}
		}
	})
}
