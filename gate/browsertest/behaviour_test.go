package browsertest_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/gate"
	. "github.com/clonegate/clonegate/matchers"
)

const square = `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><rect width="40" height="40" fill="teal"/></svg>`

var builds = []change{
	{name: "hashed names", html: `<style>.«a1¦b2» { padding: 4px; background: tan; animation: «a1¦b2» 1s } @keyframes «a1¦b2» { from { opacity: 0 } }</style><p class="«a1¦b2»" «data-v-1¦data-v-2»>Card</p>`},
	{name: "minified keyframes", html: `<style>@keyframes in { from { transform: «translateY(8px)¦translate(0,8px)» } }</style><p style="animation: in .3s «ease-in¦cubic-bezier(.42,0,1,1)»">In</p>`},
	{name: "an implied keyframe", html: `<style>@keyframes fade { from { opacity: 0 } «to { opacity: 1 }¦» }</style><p style="animation: fade .3s">Fade</p>`},
	{name: "generated ids", html: `<label for="«r1¦r4»">Email</label><input size="8" id="«r1¦r4»" name="«r1¦r4»" aria-describedby="«r2¦r5»"><p id="«r2¦r5»">Private</p><a href="#«r2¦r5»">Why</a>`},
	{name: "asset names", html: `<img alt="Logo" src="/«one¦two».svg?v=«1¦2»"><div style="height: 40px; background: url(/«one¦two».svg)"></div>`,
		files: map[string]string{"/one.svg": square, "/two.svg": square}},
	{name: "wrappers and split text", html: `<ul><li>«Total: <b>3</b>¦<div><span>Total</span><!-- -->:<b> 3</b></div>»</li></ul>`},
	{name: "paint that looks the same", html: `«<p style="background: tan; border-top: 2px solid red">¦<div style="background: white"><p style="background: tan; padding-top: 2px; box-shadow: inset 0 2px red">»Note</p>«¦</div>»`},
	{name: "a delegated listener", html: `<button class="«like¦x7»">Like</button><script>«document.querySelector('.like')¦document».addEventListener('click', e => {
		if (e.target.matches('.like, .x7')) e.target.textContent = 'Liked' })</script>`},
	{name: "a value set by script", html: `<input id="seats" size="4" aria-label="Seats"« value="4"¦ type="text"»><script>«¦seats.value = 4»</script>`},
	{name: "another way to hide", html: `<style>.shut { display: none }</style><button onclick="more.«hidden = false¦className = ''»">More</button><p id="more" «hidden¦class="shut"»>Detail</p>`},
	{name: "the page's own origin", html: `<a id="share">Share</a><script>share.href = '«¦.»/share?u=' + encodeURIComponent(location.href)</script>`},
	{name: "a shadow root", html: `«<p><b>Hello</b> Ann</p>¦<p><template shadowrootmode="open"><b>Hello</b> <slot></slot></template>Ann</p>»`},
	{name: "a minified name in an error", html: `<script>«render¦r»()</script>`},
}

var _ = It("Another build passes on behaviour", func(ctx SpecContext) {
	Expect(checkChanges(ctx, builds, gate.Compare(gate.Behaviour))).To(BeEquivalent())
})

var _ = describeBroken("Comparing behaviour, the gate still sees", []change{
	{name: "a colour", kind: gate.Style, target: "#colour", html: `<p id="colour" style="color: «green¦red»">Colour</p>`},
	{name: "paint out of sight", kind: gate.Style, target: "#far", html: `<p id="far" style="position: fixed; left: -500px; background: «tan¦red»">Far</p>`},
	{name: "a rule for later siblings, in print", kind: gate.Style, target: "p", html: `<style>@media print { .sheet + .sheet { break-before: «page¦auto» } }</style><div id="sheet"><b>All</b><p class="sheet">One</p><p class="sheet">Two</p><b>End</b></div>`},
	{name: "a cursor", kind: gate.Style, target: "#hand", html: `<button id="hand" style="cursor: «pointer¦default»">Hand</button>`},
	{name: "the tab order", kind: gate.DOM, target: "#tab", html: `<a id="tab" href="#x" tabindex="«0¦-1»">Tab</a>`},
	{name: "the reading order", kind: gate.Text, target: "#order", html: `<div style="display: flex; flex-direction: «column¦column-reverse»">«<p id="order1">A</p><p id="order2">B</p>¦<p id="order2">B</p><p id="order1">A</p>»</div>`},
	{name: "a reference to nothing", kind: gate.DOM, target: "#field", html: `<input id="field" size="4" aria-describedby="«hint¦gone»"><p id="hint">Hint</p>`},
	{name: "a lost live region", kind: gate.DOM, target: "#live", html: `<div id="live" «aria-live="polite"¦»>Saved</div>`},
	{name: "a lost text alternative", kind: gate.DOM, target: "#logo", html: `<img id="logo" src="/logo.svg" alt="«Shop¦»">`, files: map[string]string{"/logo.svg": square}},
	{name: "a link's target", kind: gate.DOM, target: "#out", html: `<a id="out" href="/there" target="«_blank¦_self»">Out</a>`},
	{name: "a field's bound", kind: gate.DOM, target: "#age", html: `<input id="age" type="number" aria-label="Age" min="«18¦8»" style="width: 60px">`},
	{name: "an option", kind: gate.DOM, target: "#size", html: `<select aria-label="Size" style="width: 60px"><option>S<option>M<option id="size">«L¦XL»</select>`},
	{name: "a hidden field", kind: gate.DOM, target: `"plan"`, html: `<form method="post"><input type="hidden" name="plan" value="«pro¦free»"></form>`},
}, gate.Compare(gate.Behaviour))
