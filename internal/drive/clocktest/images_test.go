package clocktest_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/gatetest"
	"github.com/clonegate/clonegate/internal/testsite"
	. "github.com/clonegate/clonegate/matchers"
)

// changingGIF is red at first, and then takes a new shade every 20 ms.
func changingGIF() string {
	var animation gif.GIF
	for i := range 200 {
		frame := image.NewPaletted(image.Rect(0, 0, 8, 8), color.Palette{color.RGBA{255, uint8(i), 0, 255}, color.Black})
		animation.Image, animation.Delay = append(animation.Image, frame), append(animation.Delay, 2)
	}
	var encoded bytes.Buffer
	Expect(gif.EncodeAll(&encoded, &animation)).To(Succeed())
	return encoded.String()
}

var _ = DescribeTable("A picture that moves by itself stays on its first frame", func(ctx SpecContext, name string, content func() string) {
	config := slowly
	config.Files = map[string]string{name: content()}
	_, result := visit{
		body: `<img src="` + name + `" style="position: fixed; left: 0; top: 200px; width: 100px; height: 100px">
			<div style="position: fixed; left: 100px; top: 200px; width: 100px; height: 100px; background: url(` + name + `)"></div>`,
		script: `setInterval(() => get('/').then(() => add('later')), 100)`, waits: []int64{100, 100, 100}, config: config,
	}.run(ctx)
	for checkpoint := range result.Checkpoints {
		Expect([][3]uint32{colourAt(result, checkpoint, 50, 250), colourAt(result, checkpoint, 150, 250)}).To(HaveEach([3]uint32{255, 0, 0}), "at checkpoint %d", checkpoint)
	}
},
	Entry("a GIF", "/a.gif", changingGIF),
	Entry("an SVG with SMIL", "/a.svg", func() string {
		return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><rect width="1" height="1" fill="red"><animate attributeName="fill" from="red" to="blue" dur="4s"/></rect></svg>`
	}),
	Entry("an SVG with CSS", "/a.svg", func() string {
		return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><style>@keyframes a { to { fill: blue } } rect { fill: red; animation: a 4s linear }</style><rect width="1" height="1"/></svg>`
	}),
)

// A picture that plays between screenshots hangs the browser, but only on a busy machine.
var _ = It("stops animated pictures between screenshots too, with a style sheet that the page does not see", func(ctx SpecContext) {
	Expect(logOf(ctx, "", `log.push(document.adoptedStyleSheets.length); document.adoptedStyleSheets = [new CSSStyleSheet()]
		setTimeout(() => log.push(getComputedStyle(document.body).imageAnimation, document.adoptedStyleSheets.length), 500)`)).To(Equal([]any{0.0, "stopped", 1.0}))
})

var _ = It("fails a copy whose SVG picture moves otherwise, although both are held still", func(ctx SpecContext) {
	serve := func(duration string) string {
		return testsite.Serve(GinkgoTB(), testsite.Config{Files: map[string]string{
			"/":      testsite.Page(`<img src="/a.svg">`, ""),
			"/a.svg": `<svg xmlns="http://www.w3.org/2000/svg"><rect width="9" height="9"><animate attributeName="x" to="90" dur="` + duration + `"/></rect></svg>`,
		}}).URL
	}
	report := gatetest.Check(ctx, serve("1s"), gate.Against(serve("2s")), gate.AllowPrivateNetwork(), gate.Passes(1))
	Expect(report).To(HaveResidual(OfKind(gate.Network), OnTarget("GET /a.svg")))
})

var _ = DescribeTable("Pictures come in the order of asking, however fast each is served, to", func(ctx SpecContext, attribute, script string) {
	body, slowest := "", map[string]http.HandlerFunc{}
	for i := range 4 {
		body += fmt.Sprintf(`<img id="%d" src="/%d.svg" %s>`, i, i, attribute)
		slowest[fmt.Sprintf("/%d.svg", i)] = func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(time.Duration(3-i) * 60 * time.Millisecond)
			w.Header().Set("Content-Type", "image/svg+xml")
			fmt.Fprint(w, `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>`)
		}
	}
	log, _ := visit{body: body, script: script, config: testsite.Config{Handlers: slowest}, waits: []int64{300}}.run(ctx)
	Expect(log).To(Equal([]any{"0", "1", "2", "3"}))
},
	Entry("a handler in an attribute", `onload="log.push(id)"`, ""),
	Entry("a handler that captures", "", `document.addEventListener('load', e => log.push(e.target.id), true)`),
	Entry("a wait for each to be decoded", "", `for (const image of document.images) image.decode().then(() => log.push(image.id))`),
	Entry("a page that looks only when all are there", "", `onload = () => [...document.images].forEach(image => image.naturalWidth && log.push(image.id))`),
)
