package extract_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/extract"
	"github.com/clonegate/clonegate/internal/testsite"
	. "github.com/clonegate/clonegate/matchers"
)

// thirdLine is a map that sends all of the first generated line to the third line of a source.
func thirdLine(source, more string) string {
	return fmt.Sprintf(`{"version":3,"sources":[%q],"sourcesContent":["\n\n  the third line\n"],"mappings":"AAEE"%s}`, source, more)
}

func inlineMap(source string) string {
	return "sourceMappingURL=data:application/json;charset=utf-8;base64," + base64.StdEncoding.EncodeToString([]byte(thirdLine(source, "")))
}

var _ = Describe("Source maps", Ordered, ContinueOnFailure, func() {
	var graph *extract.Graph

	BeforeAll(func(ctx SpecContext) {
		fade := func(id string) string { return id + ".animate({opacity:[0,1]},100);" }
		mapped := func(id string) string { return fade(id) + "\n//# sourceMappingURL=" + id + ".map\n" }
		files := map[string]string{
			"/external.js": mapped("external_"), "/external_.map": ")]}'\n" + thirdLine("external.ts", `,"sourceRoot":"src"`),
			"/inline.js":  fade("inline") + "\n//# " + inlineMap("inline.ts"),
			"/header.map": thirdLine("header.ts", ""),
			"/indexed.js": "0;\n0;" + mapped("indexed"),
			"/indexed.map": `{"version":3,"sections":[{"offset":{"line":0,"column":0},"map":` + thirdLine("other.ts", "") +
				`},{"offset":{"line":1,"column":2},"map":` + thirdLine("indexed.ts", "") + `}]}`,
			"/ignoring.js":  "function fade(element){" + fade("element") + "}\nfade(ignoring)\n//# sourceMappingURL=ignoring.map",
			"/ignoring.map": `{"version":3,"sources":["fader.js","ignoring.ts"],"ignoreList":[0],"mappings":"AAAA;ACEA"}`,
			"/absent.js":    mapped("absent"),
			"/broken.js":    mapped("broken"), "/broken.map": "<html>",
			"/unmapped.js": "0;\n" + mapped("unmapped"), "/unmapped.map": thirdLine("unmapped.ts", ""),
			"/stale.js": mapped("stale"), "/stale.map": `{"version":3,"sources":["stale.ts"],"sourcesContent":["one line"],"mappings":"AAEA"}`,
			"/none.js":   fade("none") + `var text = "//# sourceMappingURL=header.map";`,
			"/sheet.css": "#sheet{animation:a 1s}@keyframes a{to{opacity:0}}\n/*# sourceMappingURL=sheet.map */", "/sheet.map": thirdLine("sheet.scss", ""),
		}
		var body strings.Builder
		for id := range strings.FieldsSeq("external_ inline header indexed ignoring absent broken unmapped stale none sheet block styled") {
			fmt.Fprintf(&body, "<p id=%s>%[1]s</p>\n", id)
		}
		for name := range strings.FieldsSeq("external inline header indexed ignoring absent broken unmapped stale none") {
			fmt.Fprintf(&body, "<script src=%s.js></script>\n", name)
		}
		body.WriteString("<link rel=stylesheet href=sheet.css><script>" + fade("block") + "\n//# " + inlineMap("block.ts") + "\n</script>\n" +
			"<style>#styled{animation:b 1s}@keyframes b{to{opacity:0}}\n/*# " + inlineMap("styled.scss") + " */</style>")
		files["/"] = testsite.Page(body.String(), "")
		byHeader := func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("SourceMap", "/header.map")
			testsite.Reply(http.StatusOK, "text/javascript", fade("header"))(w, r)
		}
		site := testsite.Serve(GinkgoTB(), testsite.Config{Files: files, Handlers: map[string]http.HandlerFunc{"/header.js": byHeader}})
		dir := captured(ctx, site.URL, clicking())
		site.SetOffline(true)
		graph = extracted(ctx, dir, extract.Options{})
		Expect(site.OfflineContacts()).To(BeZero())
	})

	DescribeTable("resolve", func(mechanism extract.Mechanism, target, source string) {
		Expect(graph).To(HaveBehaviour(mechanism, target, HaveField("Site.SourceMap", "resolved"),
			HaveField("Site.Original", HaveValue(Equal(extract.Original{Source: source, Line: 3, Column: 3, Excerpt: "the third line"})))))
	},
		Entry("from a file, with a sourceRoot", extract.WAAPI, "#external_", "src/external.ts"),
		Entry("from a data URL", extract.WAAPI, "#inline", "inline.ts"),
		Entry("by a header", extract.WAAPI, "#header", "header.ts"),
		Entry("in sections", extract.WAAPI, "#indexed", "indexed.ts"),
		Entry("for a style sheet", extract.CSSKeyframes, "#sheet", "sheet.scss"),
		Entry("for an inline script", extract.WAAPI, "#block", "block.ts"),
		Entry("for an inline style", extract.CSSKeyframes, "#styled", "styled.scss"),
	)

	It("pass over the files on the ignoreList", func() {
		Expect(graph).To(HaveBehaviour(extract.WAAPI, "#ignoring", servedAt("ignoring.js", 2), writtenAt("ignoring.ts", 3), HaveField("Library", "fader")))
	})

	DescribeTable("give no original, and say why,", func(target, status string) {
		Expect(graph).To(HaveBehaviour(extract.WAAPI, "#"+target,
			HaveField("Site.Origin.URL", HaveSuffix(target+".js")), HaveField("Site.Original", BeNil()), HaveField("Site.SourceMap", status)))
	},
		Entry("when absent", "absent", "absent"),
		Entry("when not JSON", "broken", "broken"),
		Entry("when pointing past the end of the source", "stale", "broken"),
		Entry("when the line has no mapping", "unmapped", "unmapped"),
		Entry("when only a string mentions one", "none", "none"),
	)
})
