package browsertest_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/gate"
	. "github.com/clonegate/clonegate/matchers"
)

var refactors = []change{
	{name: "split and renamed files", html: `«<script src="/app.js"></script>¦<script src="/a.1f.js"></script><script src="/b.2e.js" defer></script>»
		«<style>#split { color: red }</style>¦<link rel="stylesheet" href="/s.css">»<button id="split">Split</button>`,
		files: map[string]string{
			"/app.js":  `function reveal() { split.textContent = 'Open' } addEventListener('DOMContentLoaded', () => split.addEventListener('click', reveal))`,
			"/a.1f.js": `const r=()=>{split.textContent="Open"}`, "/b.2e.js": `split.addEventListener("click",r)`, "/s.css": `#split{color:#f00}`,
		}},
	{name: "on* to addEventListener",
		html: `<p id="plain"« onclick="this.textContent = 'Hit'"¦»>Plain</p><script>«¦plain.addEventListener('click', () => plain.textContent = 'Hit')»</script>`},
	{name: "a handler of the body's to the window's", html: `<script>«document.body.onhashchange = ¦addEventListener('hashchange', »() => {}«¦)»</script>`},
	{name: "renamed keyframes", html: `<style>@keyframes «slide¦k» { to { translate: 90px } } #slid { animation: «slide¦k» 2s }</style><p id="slid">x</p>`},
	{name: "a timer to a promise", html: `<p id="soon"></p><button onclick="later('Again')">Again</button><script>
		function later(text) { «setTimeout¦Promise.resolve().then»(() => soon.textContent = text) } later('Ready')</script>`},
	{name: "other whitespace", html: `<ul onclick="this.title = event.target.textContent">«¦
		»<li>One</li>«¦
		»<li>Two</li></ul>`},
}

var rebuilds = []change{
	{name: "wrappers and classes", html: `<style>.«note¦x1» { color: green }</style>«<p class="note">Saved</p>¦<div><div><span class="x1">Saved</span></div></div>»`},
	{name: "tags with the same role", html: `<style>.key { all: unset; display: block; width: 90px; background: tan }</style>
		<«button¦div role="button" tabindex="0"» class="key" onclick="this.textContent = 'On'">Off</«button¦div»>
		<«h2¦div role="heading" aria-level="2"» class="key">Title</«h2¦div»>`},
	{name: "flex for inline", html: `<div style="«¦display: flex»"><span>10</span><b>%</b></div>
		<div style="«¦display: flex; gap: 20px»"><span style="«margin-right: 20px¦»">Left</span><span>Right</span></div>`},
	{name: "blocks for line breaks", html: `«<p>Upper<br>Lower</p>¦<div>Upper</div><div>Lower</div>»`},
	{name: "another order in the markup", html: `«<p>Top</p><p>Bottom</p>¦<div style="display: flex; flex-direction: column-reverse"><p>Bottom</p><p>Top</p></div>»`},
	{name: "delegated for direct handlers", html: `«<p onclick="this.textContent = 1">Item</p><p onclick="this.textContent = 2">Item</p>¦` +
		`<div onclick="event.target.textContent = event.target.dataset.n"><div data-n="1">Item</div><div data-n="2">Item</div></div>»`},
	{name: "a wordless control", html: `<style>.«swatch¦x2» { height: 30px; background: red } .«swatch¦x2»:hover { background: blue }</style><div class="«swatch¦x2»"></div>`},
	{name: "a scroller", html: `<div class="«pane¦x3»" style="height: 90px; overflow: auto">«¦<div>»<p style="height: 150px">Long</p>«¦</div>»</div>`},
	{name: "another way to hide a toast", html: `<style>.off { display: none }</style><p id="note" «hidden¦class="off"»>Done</p><script>
		for (const at of [4000, 5000]) setTimeout(() => note.«toggleAttribute('hidden')¦classList.toggle('off')», at)</script>`},
}

var _ = Describe("A refactor", func() {
	It("passes strictly", func(ctx SpecContext) {
		Expect(checkChanges(ctx, refactors)).To(And(BeEquivalent(), HaveCoverage("interaction", 100)))
	})

	It("to other markup passes on what is visible", func(ctx SpecContext) {
		Expect(checkChanges(ctx, rebuilds, gate.Compare(gate.Visible))).To(And(BeEquivalent(), HaveCoverage("interaction", 100)))
	})
})

var _ = describeBroken("Comparing what is visible, the gate still sees", []change{
	{name: "wrong text", kind: gate.Text, target: "#price", html: `<p id="price">«10¦99» EUR</p>`},
	{name: "a wrong colour", kind: gate.Pixels, target: "viewport", html: `<p style="color: «green¦red»">Colour</p>`},
	{name: "wrong geometry", kind: gate.Layout, target: "#moved", html: `<p id="moved" style="margin-left: «0¦9px»">Moved</p>`},
	{name: "wrong motion", kind: gate.Motion, target: "#eased",
		html: `<style>@keyframes go { to { translate: 90px } } #eased { animation: go 2s «ease-in¦ease-out» }</style><p id="eased">x</p>`},
	{name: "a wrong result of a click", kind: gate.Text, target: "#result", html: `<button onclick="result.textContent = '«one¦two»'">Run</button><p id="result"></p>`},
	{name: "a lost role", kind: gate.DOM, target: "#title", html: `<p id="title" role="«heading¦none»">Title</p>`},
	{name: "a link that leads elsewhere", kind: gate.DOM, target: "#link", html: `<a id="link" href="/«here¦there»">Link</a>`},
	{name: "text that comes seconds late", kind: gate.Motion, target: "#late", html: `<p id="late"></p><script>setTimeout(() => late.textContent = 'Here', «3500¦7500»)</script>`},
	{name: "a wrong toast that a class shows between checkpoints", kind: gate.Text, target: "document", html: `<style>#toast:not(.on) { opacity: 0 }</style>
		<p id="toast">«Saved¦Failed»</p><script>for (const at of [4000, 5000]) setTimeout(() => toast.classList.toggle('on'), at)</script>`},
}, gate.Compare(gate.Visible))
