package browsertest_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/step"
)

var _ = describeBroken("After a step, the gate sees", []change{
	{name: "what a reload brings back", kind: gate.Text, target: "#kept", html: `<button onclick="localStorage.note = 'Kept'">Keep</button><p id="kept">-</p>` +
		script(`kept.textContent = localStorage.note ? «localStorage.note¦'Lost'» : '-'`)},
	{name: "where going back leads", kind: gate.Text, target: "#view", html: `<button onclick="history.pushState(1, '', '?two')">Next</button><p id="view">-</p>` +
		script(`onpopstate = () => view.textContent = '«One¦Two»'`)},
	{name: "what follows a write that succeeds", kind: gate.Text, target: "#saved",
		html: `<button onclick="fetch('/note', {method: 'POST'}).then(() => saved.textContent = '«Saved¦Failed»', () => {})">Star</button><p id="saved">-</p>`},
}, gate.Compare(gate.Behaviour))

var _ = describeBroken("With less usual input, the gate sees", []change{
	{name: "a paste", kind: gate.Text, target: "#pasted", html: `<input id="code" size="4" aria-label="Code"><p id="pasted">-</p>` +
		script(`code.addEventListener('paste', e => pasted.textContent = e.clipboardData.getData('text').slice(0, «4¦3»))`)},
	{name: "Enter in an input method", kind: gate.Text, target: "#composed", html: `<input id="word" size="4" aria-label="Word"><p id="composed">-</p>` +
		script(`word.addEventListener('keydown', e => { if (e.isComposing) composed.textContent = '«Waits¦Sent»' })`)},
	{name: "a change in another tab", kind: gate.Text, target: "#tab", html: `<p id="tab">-</p>` + script(`localStorage.seen = 1; addEventListener('storage', () => tab.textContent = '«Out¦In»')`)},
	{name: "a click with Control", kind: gate.Text, target: "#picked", html: `<button id="pick">Pick</button><p id="picked">-</p>` +
		script(`pick.addEventListener('click', e => { if (e.ctrlKey) picked.textContent = '«Added¦Only»' })`)},
}, gate.Compare(gate.Behaviour))

var _ = It("A handler that runs once, in the window's corner, counts as run", func(ctx SpecContext) {
	once := []change{{html: `<p id="tip">Tip</p>` + script(`tip.addEventListener('mouseenter', () => tip.append('!'), {once: true})`)}}
	Expect(checkChanges(ctx, once).Coverage.ListenerExecution).To(Equal(100))
})

var _ = describeBroken("With a layer over the page, the gate sees", []change{
	{name: "a click on its backdrop", kind: gate.Text, target: "#terms", html: `<button onclick="veil.hidden = false">Terms</button>
		<div id="veil" hidden style="position: fixed; inset: 0; background: gray"><p id="terms" style="margin: 50px; height: 80%">Our terms</p></div>` +
		script(`addEventListener('click', e => { if (e.target === veil) veil.hidden = «true¦false» })`)},
}, gate.Compare(gate.Behaviour))

var _ = It("A dev server's own panel is not operated", func(ctx SpecContext) {
	panel := []change{{html: `<button>Mine</button><nextjs-portal><template shadowrootmode="open"><button>Tools</button></template></nextjs-portal>`}}
	Expect(checkChanges(ctx, panel).Journeys[0].Steps).To(And(ContainElement(ContainSubstring("Mine")), Not(ContainElement(ContainSubstring("Tools")))))
})

var _ = Describe("Where looking for controls changes only pixels", func() {
	page := func(copyOnly string) []change {
		return []change{{html: `<style id="sheet"></style><p>Words</p><button>Go</button>` + script(`const tint = () => sheet.sheet.insertRule('p::first-letter { color: red }');
			document.elementsFromPoint = () => (tint(), []); «¦`+copyOnly+`»`)}}
	}

	It("the pass that looked is not held against the others", func(ctx SpecContext) {
		Expect(checkChanges(ctx, page(""), gate.Passes(3)).Verdict).To(Equal(gate.Pass))
	})

	It("a copy that always has those pixels fails", func(ctx SpecContext) {
		Expect(checkChanges(ctx, page("document.addEventListener('DOMContentLoaded', tint)"), gate.Passes(3)).Verdict).To(Equal(gate.Fail))
	})
})

var _ = It("A transparent focus outline is compared under forced colours", func(ctx SpecContext) {
	ring := []change{{html: `<style>button:focus-visible { outline: «3px solid transparent¦none»; box-shadow: 0 0 0 3px blue }</style><button>Sync</button>`}}
	Expect(checkChanges(ctx, ring, gate.Compare(gate.Behaviour)).Residual).To(ContainElement(HaveField("Journey", "forced-colors: active")))
})

var _ = describeBroken("On a control that was clicked last, the gate sees", []change{
	{name: "the focus ring", kind: gate.Style, target: "#sync", html: `<style>#sync:focus-visible { outline: 3px solid «blue¦red» }</style><button id="sync">Sync</button>`},
}, gate.Compare(gate.Behaviour))

var _ = describeBroken("Where one listener serves a row of empty cells, the gate sees", []change{
	{name: "a click on one that is taken", kind: gate.Text, target: "#count", html: `<style>.seat { float: left; width: 30px; height: 30px }</style><p id="count">0</p>
		<div id="row"><div class="seat"></div><div class="seat taken"></div><div class="seat"></div></div>
		<script>row.onclick = ({ target }) => { if (target.matches('«.seat:not(.taken)¦.seat»')) count.textContent++ }</script>`},
}, gate.Compare(gate.Behaviour))

var _ = It("A cause's summary has the values that its own steps show", func(ctx SpecContext) {
	price := []change{{html: `<p id="total">0</p><button id="more">More</button><button id="price">Price</button>
		<script>let nights = 1; more.onclick = () => nights++; price.onclick = () => total.textContent = nights * «12¦13»</script>`}}
	report := checkChanges(ctx, price, gate.Compare(gate.Behaviour), gate.Passes(2), gate.Interact(false), gate.Steps(step.Click("#more"), step.Click("#price")))
	Expect(report.Causes).To(HaveExactElements(And(HaveField("Steps", HaveLen(1)), HaveField("Summary", ContainSubstring(`"12"`)))))
})

var _ = It("A handler that never ran says so if its code ran for another element", func(ctx SpecContext) {
	rows := []change{{html: `<button>One</button><button hidden>Two</button><script>for (const b of document.querySelectorAll('button')) b.onclick = () => b.append('!')</script>`}}
	Expect(checkChanges(ctx, rows).NotRun).To(HaveExactElements(HaveField("Reason", "the same code ran for another element")))
})
