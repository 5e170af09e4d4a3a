package clocktest_test

import (
	"bytes"
	"image/png"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/pass"
)

func colourAt(result *pass.Result, checkpoint, x, y int) [3]uint32 {
	GinkgoHelper()
	picture, err := png.Decode(bytes.NewReader(result.Checkpoints[checkpoint].Screenshot))
	Expect(err).NotTo(HaveOccurred())
	r, g, b, _ := picture.At(x, y).RGBA()
	return [3]uint32{r >> 8, g >> 8, b >> 8}
}

func find(n *evidence.Node, id string) *evidence.Node {
	if n.Bags[evidence.DOM].Get("id") == id {
		return n
	}
	for _, child := range n.Children {
		if found := find(child, id); found != nil {
			return found
		}
	}
	return nil
}

var _ = Describe("Motion under the clock", func() {
	It("sends the events of CSS animations, transitions and Web Animations on time", func(ctx SpecContext) {
		Expect(logOf(ctx, `<style>@keyframes go { to { translate: 100px } } #a { animation: go 160ms 96ms 2 } #t { transition: opacity 208ms }</style>
			<p id=a>a</p><p id=t>t</p><p id=w>w</p>`, `
			for (const type of ['animationstart', 'animationiteration', 'animationend', 'transitionend']) addEventListener(type, () => note(type));
			setTimeout(() => t.style.opacity = 0, 400);
			w.animate({opacity: [0, 1]}, 704).finished.then(() => note('finished'));
			w.animate({scale: [1, 2]}, 800).onfinish = () => note('finish')`,
		)).To(HaveExactElements("animationstart@96", "animationiteration@256", "animationend@416", "transitionend@608", "finished@704", "finish@800"))
	})

	It("holds each kind of animation at its exact place, in closed shadow roots too", func(ctx SpecContext) {
		Expect(logOf(ctx, `<div id=host></div><p id=s>s</p><svg><circle id=dot r=5><animate attributeName=cx from=0 to=100 dur=1s /></circle></svg>`, `
			const root = host.attachShadow({mode: 'closed'});
			root.innerHTML = '<style>@keyframes go { to { translate: 100px } } p { animation: go 1s linear }</style><p>x</p>';
			setTimeout(() => s.animate({translate: ['0px', '100px']}, 1000).startTime = document.timeline.currentTime - 100, 100);
			setTimeout(() => log.push(getComputedStyle(root.lastChild).translate, getComputedStyle(s).translate, Math.round(dot.cx.animVal.value)), 250)`,
		)).To(HaveExactElements("25px", "25px", 25.0))
	})

	It("delivers observers and scroll events, and ends a smooth scroll", func(ctx SpecContext) {
		Expect(logOf(ctx, `<style>html { scroll-behavior: smooth }</style><div style="height: 3000px"></div><p id=end>end</p>`, `
			new IntersectionObserver(([entry]) => note('visible ' + entry.isIntersecting)).observe(end);
			onscroll = () => note('scroll'); setTimeout(() => end.scrollIntoView({behavior: 'smooth'}), 200)`,
		)).To(HaveExactElements("visible false@0", "scroll@256", "visible true@256"))
	})

	It("runs a view transition to its end", func(ctx SpecContext) {
		Expect(logOf(ctx, "", `setTimeout(() => document.startViewTransition(() => add('new')).finished.then(() => note('finished')), 96)`)).To(HaveExactElements("finished@352"))
	})

	It("takes a new screenshot when only the paint has changed after a rest", func(ctx SpecContext) {
		_, result := visit{
			body:   `<style id=sheet>::selection { background: #00f; color: #00f }</style><p id=p style="position: fixed; left: 0; top: 200px; margin: 0; font-size: 80px">MM</p>`,
			script: `setTimeout(() => getSelection().selectAllChildren(p), 350)`, waits: []int64{100, 100, 100, 100},
		}.run(ctx)
		Expect(result.Checkpoints[3].Screenshot).To(Equal(result.Checkpoints[0].Screenshot))
		Expect(colourAt(result, 4, 40, 240)).To(Equal([3]uint32{0, 0, 255}))
	})

	DescribeTable("shows the same caret at every checkpoint", func(ctx SpecContext, style string) {
		_, result := visit{body: style + `<input id=field>`, waits: []int64{50, 50, 50, 50, 50, 50}, script: `field.focus();
			setInterval(() => { const request = new XMLHttpRequest(); request.open('GET', '/', false); request.send() }, 50)`,
			config: slowly}.run(ctx)
		for _, checkpoint := range result.Checkpoints[1:] {
			Expect(bytes.Equal(checkpoint.Screenshot, result.Checkpoints[0].Screenshot)).To(BeTrue(), "at %s", checkpoint.Name)
		}
	},
		Entry("in a plain field", ""),
		Entry("in one whose style resets all", `<style>input { all: initial }</style>`),
	)

	It("takes no new screenshot of a field at rest, but does once its caret has moved", func(ctx SpecContext) {
		_, result := visit{body: `<input id=field value=apples>`, waits: []int64{50, 50, 50, 50}, script: `field.focus();
			setTimeout(() => field.setSelectionRange(3, 3), 175)`}.run(ctx)
		atRest, later, moved := result.Checkpoints[2].Screenshot, result.Checkpoints[3].Screenshot, result.Checkpoints[4].Screenshot
		Expect(&later[0]).To(BeIdenticalTo(&atRest[0]))
		Expect(bytes.Equal(moved, atRest)).To(BeFalse())
	})

	It("reads a style that changes with no change to the element", func(ctx SpecContext) {
		_, result := visit{body: `<style>#p { letter-spacing: 1px }</style><p id=p>p</p>`, waits: []int64{3000}, script: `
			setTimeout(() => document.styleSheets[0].cssRules[0].style.letterSpacing = '2px', 100)`}.run(ctx)
		Expect(find(result.Checkpoints[1].Root, "p").Bags[evidence.Style].Get("letter-spacing")).To(Equal("2px"))
	})
})
