package gate_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/gatetest"
	"github.com/clonegate/clonegate/internal/testsite"
)

const movingBody = `<style>@keyframes turn { to { rotate: 1turn } } #spinner { width: 20px; height: 20px; background: teal; animation: turn 1s linear infinite }</style>
<div id="spinner"></div><p id="ticks">0</p><p id="price">10 EUR</p>`

const ticking = `let n = 0; setInterval(() => ticks.textContent = ++n, 100);`

const canvases = `<canvas id="flat" width="60" height="60"></canvas><canvas id="moving" width="60" height="60"></canvas><canvas id="steady" width="60" height="60"></canvas>`

// painting draws a 2D picture once, a WebGL one that keeps changing, and a WebGL one that does not.
const painting = `
function square(gl, x) { gl.enable(gl.SCISSOR_TEST); gl.scissor(x, 20, 20, 20); gl.clearColor(1, 0, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT); }
const movingGL = moving.getContext("webgl");
square(movingGL, 0);
function paint() {
	flat.getContext("2d").fillRect(10, 10, 30, 30);
	square(steady.getContext("webgl"), 20);
	let x = 0;
	setInterval(() => square(movingGL, x += 2), 490);
}`

// A page on the real clock mostly waits, so these gates are made side by side.
var _ = Describe("In a browser", Ordered, ContinueOnFailure, func() {
	reports := map[string]*gate.Report{}

	BeforeAll(func(ctx SpecContext) {
		site := testsite.Serve(GinkgoTB(), testsite.Config{Files: map[string]string{
			"/sound": testsite.Page(movingBody+canvases+`<div id="host"></div>`, painting+ticking+`paint(); host.attachShadow({mode: "closed"}).innerHTML = "<b>inside</b>";`),
			// Under the virtual clock nothing takes time to load, so this page never starts.
			"/stuck": testsite.Page(`<p id="ticks">0</p><p id="state">Loading</p>`+canvases, painting+`
				if (performance.getEntriesByType("navigation")[0].responseStart > 0) { `+ticking+` paint(); state.textContent = "Ready"; add("Welcome"); }
				document.title = "__clonegateObserver" in window ? "watched" : "alone";`),
			"/moving":  testsite.Page(movingBody, ticking),
			"/changed": testsite.Page(movingBody, ticking+`price.textContent = "99 EUR"`),
		}})
		checks := map[string][]gate.Option{
			"/sound": {gate.MeasurePerturbation()}, "/stuck": {gate.MeasurePerturbation()},
			"/moving": {gate.RealClock(), gate.Against(site.URL + "/moving")}, "/changed": {gate.RealClock(), gate.Against(site.URL + "/moving")},
		}
		group, shared := errgroup.WithContext(gatetest.Context(ctx))
		for path, options := range checks {
			report := &gate.Report{}
			reports[path] = report
			group.Go(func() error {
				made, err := gate.Check(shared, site.URL+path, append(options, gate.AllowPrivateNetwork(), gate.Passes(1), gate.Viewport(320, 240))...)
				if err == nil {
					*report = *made
				}
				return err
			})
		}
		Expect(group.Wait()).To(Succeed())
	})

	It("the controls find nothing in a sound page that moves", func() {
		Expect(reports["/sound"].Perturbed).To(And(BeEmpty(), Not(BeNil())))
		Expect(reports["/sound"].Verdict).To(Equal(gate.Pass))
	})

	It("the controls expose a page that the clock froze and the hooks changed", func() {
		report := reports["/stuck"]
		Expect(report.Residual).To(BeEmpty())
		Expect(report.Verdict).To(Equal(gate.Incomplete))
		Expect(report.Unobserved).To(ConsistOf(HaveField("Note", ContainSubstring("gate.RealClock"))))
		notes := map[string]string{}
		for _, f := range report.Perturbed {
			notes[string(f.Control)+" "+f.Field] = f.Note
		}
		Expect(notes).To(And(
			HaveKey("hooks text:document[title]"),
			HaveKeyWithValue("clock text:#ticks", ContainSubstring("stands still")),
			HaveKeyWithValue("clock text:#state", ContainSubstring("yet differs")),
			HaveKeyWithValue("clock dom:#out > p", ContainSubstring("one clock only")),
			HaveKeyWithValue("clock canvas:#flat", ContainSubstring("blank")),
			HaveKeyWithValue("clock pixels:#steady", ContainSubstring("blank")),
			HaveKeyWithValue("clock pixels:#moving", ContainSubstring("stands still")),
		))
	})

	It("the real clock finds no difference in an unchanged page that moves", func() {
		Expect(reports["/moving"].Residual).To(BeEmpty())
	})

	It("the real clock fails a changed page that moves", func() {
		Expect(reports["/changed"].Verdict).To(Equal(gate.Fail))
		Expect(reports["/changed"].Residual).To(ContainElement(HaveField("Field", "text:#price")))
	})
})
