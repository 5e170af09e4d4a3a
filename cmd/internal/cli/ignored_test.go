package cli

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/testsite"
)

const onePageHAR = `{"log": {"entries": [{"request": {"url": "http://shop.test/"}, "response": {"status": 200, "content": {"mimeType": "text/html", "text": "<p>"}}}]}}`

func TestIgnoredValuesAreRefused(t *testing.T) {
	site := testsite.Serve(t, testsite.Config{})
	inScratch(t, map[string]string{
		"pair.yaml":  fmt.Sprintf("target: %s/a\nagainst: %[1]s/b", site.URL),
		"sizes.yaml": "viewports: [800x600, 400x300]",
		"state.json": `{"cookies": [{"name": "sid", "value": "x", "domain": "shop.test"}]}`,
		"page.har":   onePageHAR,
	})
	code, output := runGateCommand("import page.har --out a")
	NewWithT(t).Expect(code).To(BeZero(), output)
	for line, message := range map[string]string{
		"gate URL/other --config pair.yaml":             "is for another target",
		"gate URL/a --config pair.yaml --out b":         "do not go together",
		"gate URL --config sizes.yaml":                  "choose one with --viewport",
		"gate URL --partial-ok":                         "divides the pages",
		"gate --config pair.yaml --partial-ok":          "applies only to a shard",
		"gate --config pair.yaml --out b":               "would keep nothing",
		"gate URL --seed 0":                             `--seed is "0"`,
		"gate a --against URL --epoch 2031-01-01":       "its own epoch and seed",
		"gate a --against a --storage-state state.json": "both sides are archives",
	} {
		code, output := runGateCommand(strings.Replace(line, "URL", site.URL, 1))
		NewWithT(t).Expect([]any{code, output}).To(HaveExactElements(3, ContainSubstring(message)), line)
	}
}

func TestImportSplitsNames(t *testing.T) {
	g := NewWithT(t)
	inScratch(t, map[string]string{"page.har": onePageHAR})
	code, output := runGateCommand("import page.har --out a --volatile-query-key cb,t --keep-cookie a,b")
	g.Expect(code).To(BeZero(), output)
	g.Expect(archive.Open("a")).To(HaveField("Normalization", And(HaveField("VolatileQueryKeys", ConsistOf("cb", "t")), HaveField("KeptCookies", ConsistOf("a", "b")))))
}
