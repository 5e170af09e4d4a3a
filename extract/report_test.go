package extract_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/extract"
	"github.com/clonegate/clonegate/gate/gatetest"
	"github.com/clonegate/clonegate/internal/testsite"
	"github.com/clonegate/clonegate/replay"
	"github.com/clonegate/clonegate/reports/archivereport"
)

var _ = Describe("The reports of a page whose names are markup", Ordered, func() {
	const markup = `<img src=/loaded onerror=alert(1)>`
	var view archivereport.ArchiveView

	BeforeAll(func(ctx SpecContext) {
		page := testsite.Page(`<button>Delete &lt;img src=/loaded&gt;</button>
<p id=box style="position: fixed; left: 300px; top: 200px; width: 40px; height: 30px; margin: 0; background: rgb(0 0 255)"></p>
<p id=other>other</p>`, "box.animate({zIndex: [1, 2]}, {duration: 300, id: '\\x1b[31m"+markup+"'});\nother.animate({opacity: [0, 1]}, 100)")
		dir := captured(ctx, testsite.Serve(GinkgoTB(), testsite.Config{Files: map[string]string{"/": page}}).URL, capture.Options{})
		view.Graph = extracted(ctx, dir, extract.Options{Screenshots: true, Filter: extract.Filter{Target: "bo", Mechanisms: []extract.Mechanism{extract.WAAPI}}})
		var err error
		view.Inspection, err = archive.Inspect(dir)
		Expect(err).NotTo(HaveOccurred())
		view.Archive, err = archive.Open(dir)
		Expect(err).NotTo(HaveOccurred())
	})

	It("keep to the filter, and send no escape to a terminal", func() {
		var text strings.Builder
		Expect(archivereport.ExtractText(&text, view.Graph)).To(Succeed())
		Expect(text.String()).To(MatchRegexp(`^1 effect on .*\n\nMECHANISM .*\nwaapi +#box +\\u001b\[31m<img src=/load… +load +300 ms +linear +/:\d+\n`))
	})

	It("have the fixed names in JSON", func() {
		Expect(asJSON(view.Graph)).To(MatchRegexp(`"nodes":\[\{"mechanism":"waapi","target":"#box",.*"timing":\{"durationMs":300,"delayMs":0,"iterations":1,.*` +
			`"origin":\{"url":"[^"]+","line":\d+,"column":\d+.*"unrepresented":\[\],"observed":\{"shaders":\[\],"canvasContexts":\[\],"listeners":\[\]\},"aborted":\[\]`))
	})

	It("show it as text in a browser, load nothing, and mark the element on its picture", func(ctx SpecContext) {
		var html bytes.Buffer
		Expect(archivereport.InspectHTML(&html, view)).To(Succeed())
		site := testsite.Serve(GinkgoTB(), testsite.Config{Files: map[string]string{"/": html.String()}})
		probe, err := os.ReadFile(filepath.Join("testdata", "report-probe.js"))
		Expect(err).NotTo(HaveOccurred())
		result, err := replay.Run(gatetest.Context(ctx), captured(ctx, site.URL, clicking()), replay.Options{Eval: string(probe)})
		Expect(err).NotTo(HaveOccurred())
		var seen struct {
			Active           int
			Styled           bool
			Marked           []int
			Card, Refusal    string
			Requests, Curves int
		}
		Expect(json.Unmarshal(result.Value, &seen)).To(Succeed())
		Expect(site.Paths()).To(HaveEach("/"))
		Expect(seen).To(And(HaveField("Active", 0), HaveField("Styled", true), HaveField("Requests", 1), HaveField("Curves", 1),
			HaveField("Card", ContainSubstring(markup)), HaveField("Refusal", ContainSubstring("Delete <img src=/loaded>")),
			HaveField("Marked", HaveExactElements(BeNumerically("<", 20), BeNumerically("<", 20), BeNumerically(">", 235)))))
	})
})
