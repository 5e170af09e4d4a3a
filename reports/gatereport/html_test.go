package gatereport_test

import (
	"bytes"
	"context"
	"encoding/json"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/config"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/gatetest"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/source"
	"github.com/clonegate/clonegate/internal/testsite"
	"github.com/clonegate/clonegate/reports/gatereport"
)

// dottedShot is a black screenshot of 96 by 64 pixels, with white ones at dots.
func dottedShot(dots ...image.Point) []byte {
	picture := image.NewGray(image.Rect(0, 0, 96, 64))
	for _, dot := range dots {
		picture.SetGray(dot.X, dot.Y, color.Gray{Y: 255})
	}
	var out bytes.Buffer
	Expect(png.Encode(&out, picture)).To(Succeed())
	return out.Bytes()
}

// grainyShot is as hard to compress as a photograph.
func grainyShot(seed uint64) []byte {
	picture, random := image.NewGray(image.Rect(0, 0, 1280, 720)), rand.New(rand.NewPCG(seed, 0))
	for i := range picture.Pix {
		picture.Pix[i] = uint8(i%1280/8 + random.IntN(40))
	}
	var out bytes.Buffer
	Expect((&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&out, picture)).To(Succeed())
	return out.Bytes()
}

// filmedCheck can be seen to fail at the last step of its first cause.
func filmedCheck() *gate.Report {
	report, same := failedCheck(), gate.Both[[]byte]{Live: dottedShot(), Replay: dottedShot()}
	report.Causes[0].Film = []gate.Moment{
		{Screenshots: same}, {Screenshots: same}, {Checkpoint: "step 3", Screenshots: gate.Both[[]byte]{Live: dottedShot(), Replay: dottedShot(image.Pt(40, 24))}},
	}
	return report
}

// picturedGate first fails at 0 s, and can be seen to at 1 s.
func picturedGate() *gate.Report {
	report := failedGate()
	report.Residual[0].Checkpoint, report.Residual[0].Checkpoints = "0 s", []string{"0 s", "1 s"}
	report.Timeline[0].Screenshots = gate.Both[[]byte]{Live: dottedShot(), Replay: dottedShot()}
	report.Timeline[1].Screenshots = gate.Both[[]byte]{Live: dottedShot(), Replay: dottedShot(image.Pt(40, 24))}
	return report
}

var _ = Describe("GateDiffPNG", func() {
	It("marks the difference at the first failing checkpoint that shows one", func() {
		data, checkpoint := gatereport.DiffPNG(picturedGate())
		Expect(checkpoint).To(Equal("1 s"))
		picture, err := png.Decode(bytes.NewReader(data))
		Expect(err).NotTo(HaveOccurred())
		const right = 96 + 8
		black, outline := color.RGBA{A: 255}, color.RGBA{R: 255, B: 128, A: 255}
		Expect([]color.Color{picture.At(32, 24), picture.At(right+32, 24), picture.At(right+5, 5)}).To(Equal([]color.Color{black, outline, black}))
		Expect(picture.At(right+40, 24)).To(And(HaveField("R", uint8(255)), HaveField("G", BeNumerically("<", 128))))
	})

	It("shows the last step of a cause's own film", func() {
		_, checkpoint := gatereport.DiffPNG(filmedCheck())
		Expect(checkpoint).To(Equal("step 3"))
	})

	It("has nothing to show for a PASS, or without screenshots", func() {
		for _, report := range []*gate.Report{gateReport(gate.Pass), failedGate()} {
			data, _ := gatereport.DiffPNG(report)
			Expect(data).To(BeNil())
		}
	})
})

var _ = Describe("A gate's HTML", func() {
	// inBrowser opens a report at a phone's width. look gets a way to evaluate an expression, and one to act with trusted input.
	inBrowser := func(ctx context.Context, html string, look func(eval func(string) any, do func(verb, selector, key string))) *testsite.Site {
		testsite.Slow(GinkgoTB())
		site := testsite.Serve(GinkgoTB(), testsite.Config{Files: map[string]string{"/": html}})
		setup, err := pass.NewSetup(settings.Driving{AllowPrivateNetwork: true}, nil)
		Expect(err).NotTo(HaveOccurred())
		setup.Settings.Width, setup.Settings.Height = 360, 740
		address, err := settings.ParseURL(site.URL)
		Expect(err).NotTo(HaveOccurred())
		then := func(ctx context.Context, page *drive.Page) error {
			look(func(expression string) (value any) {
				text, err := page.Eval(ctx, expression)
				Expect(err).NotTo(HaveOccurred())
				Expect(json.Unmarshal(text, &value)).To(Succeed())
				return value
			}, func(verb, selector, key string) {
				outcome, err := page.Step(ctx, archive.Action{Do: verb, On: &archive.Control{Selector: selector}, Text: key, Scripted: true, WaitMs: 16})
				Expect(outcome.Text, err).To(Equal("done"))
			})
			return nil
		}
		result, err := pass.Run(gatetest.Context(ctx), pass.Spec{Source: pass.Source{URL: address}, Setup: setup, Journey: drive.RecordedJourney(nil), NoScreenshots: true, Then: then})
		Expect(err).NotTo(HaveOccurred())
		Expect(result.Checkpoints[0].Errors).To(BeEmpty())
		return site
	}

	It("stays under 2 MB with photographs, and keeps the picture of the first cause", func() {
		report := failedCheck()
		for i := range report.Causes {
			report.Causes[i].Film = nil
			for step := range uint64(5) {
				seed := uint64(i)*10 + step*2
				report.Causes[i].Film = append(report.Causes[i].Film, gate.Moment{Screenshots: gate.Both[[]byte]{Live: grainyShot(seed), Replay: grainyShot(seed + 1)}})
			}
		}
		html := formatted(gatereport.HTML, report)
		Expect(len(html)).To(BeNumerically("<", 2_000_000))
		Expect(strings.Count(html, `<div class="viewer">`)).To(Equal(2))
	})

	It("holds a picture once, and shows no film of checkpoints that have none", func() {
		report := filmedCheck()
		report.Causes[1].Film = report.Causes[0].Film
		Expect(strings.Count(formatted(gatereport.HTML, report), "<image ")).To(Equal(3))
		for _, bare := range []*gate.Report{failedCheck(), gateReport(gate.Pass), incompleteGate()} {
			Expect(formatted(gatereport.HTML, bare)).NotTo(ContainSubstring(`<div class="viewer">`))
		}
	})

	It("leads with causes, fits a phone, and works by keyboard", func(ctx SpecContext) {
		report := filmedCheck()
		report.CodeNotRun = []gate.Code{{Place: source.Place{File: "src/undo.js", Line: 3, Excerpt: strings.Repeat("undo", 50)}, EndLine: 40, Tokens: 200}}
		report.Residual = append(report.Residual,
			gateField(gate.Motion, "#lamp", "animation easing", "ease, steps(2)", "ease, linear"),
			gateField(gate.Motion, "#ball", "path of transform", "0ms translate3d(5px, 0px) → 50ms translate3d(5px, 50px) → 100ms translate3d(5px, 100px) (3 changes, #1a)",
				"0ms translate3d(5px, 0px) → 50ms translate3d(5px, 10px) → 100ms translate3d(5px, 100px) (3 changes, #2b)"))
		inBrowser(ctx, formatted(gatereport.HTML, report), func(eval func(string) any, do func(verb, selector, key string)) {
			const shown = `document.querySelector(".viewer figure:not([hidden])")`
			Expect(eval(`document.body.innerText`)).To(MatchRegexp(`(?s)^FAIL.*99 EUR.*src/cart.js:12.*click #buy.*--cause 3fa91c07.*code\s+87%.*src/undo.js:3-40`))
			Expect(eval(`[innerWidth, document.documentElement.scrollWidth <= innerWidth]`)).To(Equal([]any{360.0, true}))
			Expect(eval(`[".blamed i", ".blamed mark"].map(part => document.querySelector(part).textContent)`)).To(Equal([]any{"12", "*"}))
			Expect(eval(`[...document.querySelectorAll(".strip button")].map(stop => stop.title)`)).To(Equal([]any{"loaded", `type "2" in #count`, "click #buy"}))
			Expect(eval(`[...` + shown + `.querySelectorAll("use")].map(use => use.getBBox().width)`)).To(Equal([]any{96.0, 96.0, 96.0, 96.0}))
			Expect(eval(`[...document.querySelectorAll("polyline")].map(line => line.getAttribute("points"))`)).To(Equal([]any{
				"0.0,130.0 150.0,130.0 150.0,65.0 300.0,65.0", "0.0,130.0 300.0,0.0", "0.0,130.0 150.0,65.0 300.0,0.0", "0.0,130.0 150.0,117.0 300.0,0.0",
			}))
			do("key", "input[type=range]", "ArrowRight")
			Expect(eval(`getComputedStyle(` + shown + `.querySelector(".replay")).clipPath`)).To(ContainSubstring("51%"))
			do("key", ".show-marks", "Space")
			Expect(eval(`getComputedStyle(document.querySelector(".marks")).display`)).To(Equal("none"))
			do("key", ".strip [aria-pressed=true]", "ArrowLeft")
			Expect(eval(shown + `.innerText`)).To(Equal(`type "2" in #count: both sides look the same here.`))
			Expect(eval(`[document.activeElement.title, document.activeElement.tabIndex]`)).To(Equal([]any{`type "2" in #count`, 0.0}))
		})
	})

	It("keeps a page's text as text, and loads nothing", func(ctx SpecContext) {
		const markup = `"></title></style></script></pre><img src=/leak onerror="ran=1"><script>ran=1</script>`
		report, f := incompleteGate(), gateField(gate.Motion, markup, markup+"easing", "linear", markup)
		f.Note, f.Checkpoint, f.AllowedBy = markup, markup, &gate.Allow{Rationale: markup}
		report.Allowed, report.Notes, report.Sides.Live.URL, report.Timeline[0].Checkpoint = []gate.Field{f}, []string{markup}, markup, markup
		report.NotRun, report.SuggestedAllows[0].Selector = []gate.Handler{{Target: markup, Type: markup}}, markup
		run := &config.Report{Verdict: gate.NoVerdict, Pages: []config.Result{
			{Name: "/", Verdict: gate.Fail, Report: hostileCheck(markup)},
			{Name: markup, Verdict: gate.Incomplete, Report: report}, {Name: "/help", Verdict: gate.NoVerdict, Error: markup},
		}}
		site := inBrowser(ctx, formatted(gatereport.RunHTML, run), func(eval func(string) any, _ func(verb, selector, key string)) {
			Expect(eval(`document.body.innerText`)).To(And(ContainSubstring(markup), ContainSubstring("kinds: [text, pixels]")))
			Expect(eval(`[document.images.length, document.scripts.length]`)).To(Equal([]any{0.0, 1.0}))
			// The policy holds even if markup were to get through.
			Expect(eval(`new Promise(done => {
				document.body.insertAdjacentHTML("beforeend", '<img src="/leak" onerror="ran=1">');
				document.images[0].addEventListener("error", () => done("ran" in window));
			})`)).To(BeFalse())
		})
		Expect(site.Paths()).To(Equal([]string{"/"}))
	})
})
