package cli

import (
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/config"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/testsite"
)

// inScratch runs the test in an empty directory with these files.
func inScratch(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, content := range files {
		NewWithT(t).Expect(os.WriteFile(name, []byte(content), 0o644)).To(Succeed())
	}
}

func runGateCommand(line string) (code int, output string) {
	var out strings.Builder
	return Main(strings.Fields(line), &out, &out), out.String()
}

func TestGateRefusesBeforeItRuns(t *testing.T) {
	site := testsite.Serve(t, testsite.Config{Files: map[string]string{"/": testsite.Page("", "")}})
	inScratch(t, map[string]string{"bad.yaml": "passes: 2\ncolour: red", "two.yaml": "pages: [" + site.URL + "/a, " + site.URL + "/b]", "allow.yaml": "passes: 2"})
	for line, message := range map[string]string{
		"gate":                                    "nothing to gate",
		"gate URL --html .":                       "cannot write it",
		"gate URL --junit bad.yaml/report.xml":    "cannot write it",
		"gate URL --html a --junit ./a":           "a path of its own",
		"gate URL --out a --html a/report.html":   "a path of its own",
		"gate --config two.yaml --junit two.yaml": "a path of its own",
		"gate URL --config bad.yaml":              `bad.yaml:2: the key "colour" is unknown`,
		"gate URL --config none.yaml":             "check the path",
		"gate URL --shard 1/2":                    "divides the pages",
		"gate --config two.yaml --shard 3/2":      "I from 1 to N",
		"gate --config two.yaml --against URL":    "each page has a path",
		"gate --config allow.yaml":                "lists no pages",
		"merge two.yaml":                          "not a shard's report",
	} {
		code, output := runGateCommand(strings.Replace(strings.Replace(line, "gate", "gate --allow-private-network", 1), "URL", site.URL, 1))
		NewWithT(t).Expect([]any{code, output}).To(HaveExactElements(3, ContainSubstring(message)), line)
	}
	NewWithT(t).Expect(site.Requests()).To(BeEmpty())
}

func TestFlagsWinOverTheConfig(t *testing.T) {
	g := NewWithT(t)
	inScratch(t, map[string]string{"c.yaml": `{viewports: [800x600, 400x300], compare: visible, passes: 2, clock: real, allowPrivateNetwork: true, interact: true,
reducedMotion: true, locale: th-TH, seed: 5, onlyHosts: a.test, blockHosts: b.test, maxNodes: 9, steps: {click: a}}`})
	file, err := config.Load("c.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	overridden := func(line string) config.Page {
		page, cmd := file.Shared, &cobra.Command{}
		flags := addSettings(cmd, settings.Gate)
		g.Expect(cmd.ParseFlags(strings.Fields(line))).To(Succeed())
		given, err := flags()
		g.Expect(err).NotTo(HaveOccurred())
		page.Apply(given.For(settings.Gate)...)
		return page
	}
	g.Expect(overridden("").Driving).To(Equal(file.Shared.Driving))

	page := overridden("--viewport 500x500 --compare strict --passes 3 --clock virtual --allow-private-network=false --no-interact --reduced-motion=false --seed 6 --only-host c.test --block-host d.test")
	g.Expect(page).To(And(HaveField("Viewports", ConsistOf(settings.Size{Width: 500, Height: 500})), HaveField("Compare", BeEquivalentTo("strict")), HaveField("Passes", 3)))
	g.Expect(page.Driving).To(And(
		HaveField("RealClock", false), HaveField("AllowPrivateNetwork", false), HaveField("Interact", HaveValue(BeFalse())),
		HaveField("Settings.ReducedMotion", "no-preference"), HaveField("Settings.Seed", uint32(6)), HaveField("Settings.Locale", "th-TH"),
		HaveField("OnlyHosts", []string{"c.test"}), HaveField("BlockHosts", []string{"b.test", "d.test"}),
	))
}

func TestGateWithAConfig(t *testing.T) {
	g := NewWithT(t)
	page := func(price string) string { return testsite.Page(`<h1>Lamps</h1><p id="price">`+price+`</p>`, "") }
	site := testsite.Serve(t, testsite.Config{Files: map[string]string{"/": page("10"), "/dear": page("99")}})
	shared := "passes: 1\nviewports: 320x240\nallowPrivateNetwork: true\n"
	inScratch(t, map[string]string{
		"clonegate.yaml": shared + "pages: [" + site.URL + ", {target: " + site.URL + ", against: " + site.URL + "/dear}]",
		"allow.yaml":     shared + `allow: {selector: "#price", kinds: [text, pixels], category: environment, rationale: x}`,
	})
	code, output := runGateCommand("gate " + site.URL + " --against " + site.URL + "/dear --config allow.yaml --json --html out/report.html")
	g.Expect([]any{code, output}).To(HaveExactElements(0, And(HavePrefix("{\n  \"verdict\": \"PASS\""), ContainSubstring(`"field": "text:#price"`))))
	g.Expect(os.ReadFile("out/report.html")).To(ContainSubstring("2 allowed fields"))

	code, output = runGateCommand("gate --shard 1/2 --partial-ok --json")
	g.Expect(code).To(Equal(0), output)
	g.Expect(os.WriteFile("1.json", []byte(output), 0o644)).To(Succeed())
	code, output = runGateCommand("merge 1.json")
	g.Expect([]any{code, output}).To(HaveExactElements(2, ContainSubstring("no shard gated "+site.URL+" (2)")))
}

func TestMetamorphic(t *testing.T) {
	code, output := runGateCommand("metamorphic --json")
	NewWithT(t).Expect([]any{code, output}).To(HaveExactElements(0, ContainSubstring(`"trees": 400`)))
}
