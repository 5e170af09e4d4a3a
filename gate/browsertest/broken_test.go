package browsertest_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/gate"
	. "github.com/clonegate/clonegate/matchers"
)

var _ = describeBroken("The gate sees", []change{
	{name: "text in a frame", kind: gate.Text, target: "#framed",
		html: `<iframe src="/frame.html"></iframe>`, files: map[string]string{"/frame.html": `<p id="framed">«inside¦astray»</p>`}},
	{name: "text in a sandboxed frame", kind: gate.Text, target: "#boxed", html: `<iframe sandbox srcdoc="<p id=boxed>«one¦two»</p>"></iframe>`},
	{name: "text in an open shadow root", kind: gate.Text, target: "#opened",
		html: `<div id="a"></div><script>a.attachShadow({mode: 'open'}).innerHTML = '<p id=opened>«one¦two»</p>'</script>`},
	{name: "text in a closed shadow root", kind: gate.Text, target: "#shut",
		html: `<div id="b"></div><script>b.attachShadow({mode: 'closed'}).innerHTML = '<p id=shut>«one¦two»</p>'</script>`},
	{name: "text in a declared closed shadow root", kind: gate.Text, target: "#declared",
		html: `<div><template shadowrootmode="closed"><p id="declared">«one¦two»</p></template></div>`},
	{name: "a pseudo-element's content", kind: gate.Text, target: "#starred::after", html: `<style>#starred::after { content: "«new¦old»" }</style><p id="starred"></p>`},
	{name: "an attribute", kind: gate.DOM, target: "#link", html: `<a id="link" href="/«here¦there»">Link</a>`},
	{name: "a field's value", kind: gate.DOM, target: "#field", html: `<input id="field"><script>field.value = '«1¦2»'</script>`},
	{name: "a font", kind: gate.Style, target: "#typeset", html: `<p id="typeset" style="font-family: «serif¦monospace»">Type</p>`},
	{name: "a style that no picture shows, on one of alike rows", kind: gate.Style, target: "#locked",
		html: `<style>.locked li { user-select: «auto¦none» }</style><div><ul><li>a</ul></div><div class="locked" id="locked"><ul><li>a</ul></div>`},
	{name: "the order of layers", kind: gate.Style, target: "#layer",
		html: `<b id="layer" style="position: absolute; z-index: «1¦-1»; background: red">A</b><b style="position: absolute; background: blue">B</b>`},
	{name: "what a shader draws", kind: gate.Canvas, target: "#painted", html: `<canvas id="painted" width="40" height="40"></canvas><script>{
		const gl = painted.getContext('webgl'); gl.clearColor(«1, 0, 0¦0, 0, 1», 1); gl.clear(gl.COLOR_BUFFER_BIT) }</script>`},
	{name: "what a nested scroller loads at its end", kind: gate.Text, target: "#more", html: `<div id="pane" style="height: 90px; overflow: auto">
		<p style="height: 170px"></p><p id="more">-</p></div><script>pane.onscroll = () => { if (pane.scrollTop > 80) more.textContent = '«end¦fin»' }</script>`},
	{name: "text that shows only between checkpoints", kind: gate.Text, target: "#toast", html: `<p id="toast"></p><script>
		setTimeout(() => toast.textContent = '«Saved¦Failed»', 4000); setTimeout(() => toast.textContent = '', 5000)</script>`},
	{name: "brief text that stays for longer", kind: gate.Motion, target: "#lingers", html: `<p id="lingers"></p><script>
		setTimeout(() => lingers.textContent = 'Saved', 4000); setTimeout(() => lingers.textContent = '', «5000¦7000»)</script>`},
	{name: "brief text that comes later", kind: gate.Motion, target: "#tardy", html: `<p id="tardy"></p><script>
		setTimeout(() => tardy.textContent = 'Saved', «4000¦6000»); setTimeout(() => tardy.textContent = '', 7000)</script>`},
	{name: "a wordless element that shows only between checkpoints", kind: gate.Motion, target: "#flash", html: `<p id="flash"></p><script>
		setTimeout(() => flash.innerHTML = '«<hr>¦»', 4000); setTimeout(() => flash.innerHTML = '', 5000)</script>`},
	{name: "a short animation", kind: gate.Motion, target: "#blink",
		html: `<p id="blink">x</p><script>setTimeout(() => blink.animate({opacity: [1, «0¦0.5»]}, 80), 4000)</script>`},
	{name: "a transition's delay", kind: gate.Motion, target: "#delayed",
		html: `<p id="delayed" style="transition: opacity 100ms «0s¦200ms»">x</p><script>setTimeout(() => delayed.style.opacity = 0.2, 4000)</script>`},
	{name: "an animation's duration", kind: gate.Motion, target: "#timed",
		html: `<style>@keyframes fade { from { opacity: 0 } } #timed { animation: fade «100ms¦200ms» 4s }</style><p id="timed">x</p>`},
	{name: "SMIL", kind: gate.Motion, target: "#dot",
		html: `<svg width="190" height="20"><circle id="dot" cy="10" r="8"><animate attributeName="cx" values="10;180" dur="«2s¦4s»"/></circle></svg>`},
	{name: "script motion by another path", kind: gate.Motion, target: "#mover", html: `<p id="mover">x</p><script>setTimeout(() => {
		const from = performance.now(), move = () => {
			const k = Math.min(1, (performance.now() - from) / 200); mover.style.translate = 90 * «k * k¦Math.sqrt(k)» + 'px'; if (k < 1) requestAnimationFrame(move) }
		move() }, 4000)</script>`},
}, gate.Interact(false))

var _ = describeBroken("The gate operates the page and sees", []change{
	{name: "a hover style", kind: gate.Style, target: "#hovered", html: `<style>#hovered:hover { color: «red¦blue» }</style><p id="hovered">Hover</p>`},
	{name: "a hover style whose class has a colon", kind: gate.Style, target: "#utility",
		html: `<style>.md\:hover\:tint:hover { color: «red¦blue» }</style><p id="utility" class="md:hover:tint">Hover</p>`},
	{name: "a keyboard's focus style on a link that is declined", kind: gate.Style, target: "#ringed",
		html: `<style>#ringed:focus-visible { color: «red¦blue» }</style><a id="ringed" href="/away">Away</a>`},
	{name: "a hover style on a link that is declined", kind: gate.Style, target: "#tinted",
		html: `<style>#tinted:hover { color: «red¦blue» }</style><a id="tinted" href="/elsewhere">Elsewhere</a>`},
	{name: "a dead handler", kind: gate.Listener, target: "#dead", html: `<button id="dead">Dead</button><script>dead.addEventListener('«click¦clack»', () => {})</script>`},
	{name: "a wrong on* handler", kind: gate.Text, target: "#inline", html: `<p id="inline" onclick="this.textContent = '«one¦two»'">Inline</p>`},
	{name: "a wrong delegated handler", kind: gate.Text, target: "#second", html: `<ul id="list"><li>First</li><li id="second" data-pick>Second</li></ul>
		<script>list.addEventListener('click', e => { if ('pick' in e.target.dataset) e.target.textContent = '«one¦two»' })</script>`},
	{name: "a wrong handler in props such as React keeps", kind: gate.Text, target: "#propped", html: `<div id="root"><p id="propped">Props</p></div><script>
		propped.__reactProps$k = {onContextMenu: () => propped.textContent = '«one¦two»'}
		root._reactListeningk = true; root.addEventListener('contextmenu', (e => e.target.__reactProps$k?.onContextMenu(e)).bind(null))</script>`},
	{name: "a wrong key handler on a container", kind: gate.Text, target: "#keyed", html: `<div id="bar"><a href="/tool">Tool</a></div><p id="keyed"></p>
		<script>bar.addEventListener('keydown', e => { if (e.key === 'ArrowDown') keyed.textContent = '«one¦two»' })</script>`},
	{name: "a wrong drag", kind: gate.Text, target: "#dragged", html: `<p id="dragged">Drag</p><script>{ let from
		dragged.onpointerdown = e => { from = e.clientX; dragged.setPointerCapture(e.pointerId) }
		dragged.onpointerup = e => dragged.textContent = «¦2 * »(e.clientX - from) }</script>`},
	{name: "a wrong drop", kind: gate.Text, target: "#zone", html: `<p id="load" draggable="true">Load</p><p id="zone">Zone</p><script>
		zone.ondragover = e => e.preventDefault(); zone.ondrop = () => zone.textContent = '«one¦two»'</script>`},
	{name: "a wrong wheel handler", kind: gate.Text, target: "#wheeled", html: `<p id="wheeled" onwheel="this.textContent = «¦-»event.deltaY">Wheel</p>`},
	{name: "a wrong swipe", kind: gate.Text, target: "#swiped",
		html: `<p id="swiped">Swipe</p><script>swiped.addEventListener('touchmove', () => swiped.textContent = '«one¦two»')</script>`},
	{name: "a wrong resize handler", kind: gate.Text, target: "#sized", html: `<p id="sized"></p><script>onresize = () => sized.textContent = innerWidth«¦ + 1»</script>`},
	{name: "a wrong input handler", kind: gate.Text, target: "#echo", html: `<input oninput="echo.textContent = this.value«¦.toUpperCase()»"><p id="echo"></p>`},
	{name: "the last item of a submenu that closes after each choice", kind: gate.Text, target: "#chosen", html: `<button onclick="menu.hidden = false">Menu</button>
		<div id="menu" hidden><button onclick="choose('a')">A</button><button onclick="submenu.hidden = false">More</button>
		<div id="submenu" hidden><button onclick="choose('b')">B</button><button onclick="choose('«c¦d»')">C</button></div></div><p id="chosen"></p>
		<script>function choose(item) { chosen.textContent = item; menu.hidden = submenu.hidden = true }</script>`},
	{name: "a missing control", kind: gate.Interaction, target: "#lost", html: `«<button id="lost">Lost</button>¦»`},
	{name: "another held-back request", kind: gate.Interaction, target: "DELETE /a", html: `<button onclick="fetch('/«a¦b»', {method: 'DELETE'})">Tidy</button>`},
	{name: "another body in a held-back request", kind: gate.Network, target: "POST /cart",
		html: `<button onclick="fetch('/cart', {method: 'POST', body: 'count=«1¦2»'})">Add</button>`},
	{name: "another held-back message", kind: gate.Network, target: "/socket",
		html: `<button onclick="socket.send('«hi¦bye»')">Wave</button><script>const socket = new WebSocket('/socket')</script>`},
	{name: "another held-back navigation", kind: gate.Interaction, target: "GET /left", html: `<button onclick="location = '/«left¦right»'">Onward</button>`},
})

var _ = Describe("On a long page", func() {
	It("the gate sees pixels far below the fold", func(ctx SpecContext) {
		Expect(checkChanges(ctx, []change{{
			html:  `<img src="/a.svg" style="margin-top: 1900px">`,
			files: map[string]string{"/a.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><rect width="9" height="9" fill="«red¦blue»"/></svg>`},
		}})).To(HaveResidual(gate.Pixels))
	})

	It("a control below the fold waits until an overlay has been closed", func(ctx SpecContext) {
		Expect(checkChanges(ctx, []change{{html: `<button onclick="veil.hidden = false">Open</button>
			<div id="veil" style="position: fixed; inset: 0; z-index: 1; background: white" hidden><button onclick="void 1">One</button><a href="#back">Back</a></div>
			<button id="low" style="margin-top: 800px" onclick="this.textContent = '«one¦two»'">Low</button>
			<script>onhashchange = () => veil.hidden = true</script>`,
		}})).To(HaveResidual(gate.Text, OnTarget("#low")))
	})

	It("a planned turn of the wheel leaves the scrolling to the page's handlers", func(ctx SpecContext) {
		Expect(checkChanges(ctx, []change{{html: `<p style="height: 1000px"></p><script>{ let turned
			onwheel = () => turned = true; onscroll = () => { if (turned) document.title = '«one¦two»' } }</script>`,
		}})).To(And(BeEquivalent(), HaveCoverage("listener_execution", 100)))
	})

	It("one inserted node is one residual besides the pixels", func(ctx SpecContext) {
		rows := strings.Repeat(`<li><b>Row</b> of text</li>`, 60)
		report := checkChanges(ctx, []change{{html: `<main><ul><li>First</li>«¦<li>New</li>»` + rows + `</ul></main><footer>End</footer>`}})
		Expect(report.Residual).To(ConsistOf(HaveField("Kind", gate.DOM), HaveField("Kind", gate.Pixels)))
	})
})

// farBelow puts markup where no control is, and where the sweep has been before any is operated.
func farBelow(html string) string {
	return `<div style="position: absolute; top: 2500px">` + html + `</div>`
}

func swatch(colour string) string {
	return `<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"><rect width="20" height="20" fill="` + colour + `"/></svg>`
}

var _ = describeBroken("Out of view, the gate sees", []change{
	{name: "a rare style that a ticked box sets", kind: gate.Style, target: "#masked",
		html: `<style>body:has(#hide:checked) #masked { «¦-webkit-text-security: disc» }</style><input type="checkbox" id="hide">` + farBelow(`<p id="masked">Delta</p>`)},
	{name: "a picture that a click brings in", kind: gate.Style, target: "/late.svg", files: map[string]string{"/late.svg": swatch("«green¦red»")},
		html: `<button onclick="late.src = '/late.svg'">Show</button>` + farBelow(`<img id="late" width="20" height="20">`)},
})

var _ = It("passes a picture that a click brings into view, if its file differs and its pixels do not", func(ctx SpecContext) {
	Expect(checkChanges(ctx, []change{{files: map[string]string{"/late.svg": swatch("«red¦#ff0000»")},
		html: `<button onclick="late.src = '/late.svg'">Show</button><img id="late" width="20" height="20">`}})).To(BeEquivalent())
})
