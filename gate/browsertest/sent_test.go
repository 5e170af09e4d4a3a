package browsertest_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/testsite"
)

func sends(code string) string {
	return `<button onclick="(async () => { ` + code + ` })().catch(() => {})">Go</button>`
}

var _ = Describe("What scripts send", Ordered, ContinueOnFailure, func() {
	var report *gate.Report
	BeforeAll(func(ctx SpecContext) {
		report = checkChanges(ctx, []change{
			{html: `<script>fetch('/load', {method: 'POST', headers: {'x-currency': '«EUR¦USD»'}, body: '{"page": «1¦2»}'}); navigator.sendBeacon('/hit', 'n=«1¦2»')</script>`},
			{html: sends(`await fetch('/json', {method: 'PUT', body: JSON.stringify({items: [{count: «1¦2»}], code: '«SUMMER¦WINTER»'})})`)},
			{html: sends(`const f = new FormData; f.set('file', new Blob(['«old¦new»']), 'a.txt'); await fetch('/multipart', {method: 'POST', body: f})`)},
			{html: sends(`await fetch('/blob', {method: 'POST', body: new Blob(['«old¦new»'])})`)},
			{html: sends(`await fetch('/stream', {method: 'POST', duplex: 'half', body: new Blob(['x']).stream()})`)},
			{html: sends(`await fetch('/same', {method: 'POST', body: JSON.stringify({«a: 1, b: origin¦b: origin, a: 1», password: '«hunter2¦hunter3»'})})`)},
			{html: `<form method=post action=/order><input type=hidden name=size value=«M¦L»><button>Buy</button></form>`},
			{html: `<script>const socket = new WebSocket('/socket'); socket.onopen = () => { socket.send('{"room": «1¦2»}'); socket.close(«4000¦4001») }</script>`},
		}, gate.Compare(gate.Behaviour))
	})

	DescribeTable("names the field and both values",
		func(field, reference, copied string) {
			Expect(report.Residual).To(ContainElement(And(HaveField("Field", "network:"+field), HaveField("Live", reference), HaveField("Replay", copied))))
		},
		Entry(nil, "POST /load[header x-currency]", "EUR", "USD"),
		Entry(nil, "POST /load[body.page]", "1", "2"),
		Entry(nil, "held back beacon POST /hit[body.n]", "1", "2"),
		Entry(nil, "held back request PUT /json[body.items[0].count]", "1", "2"),
		Entry(nil, "held back request POST /multipart[body.file]", "old", "new"),
		Entry(nil, "held back request POST /blob[body]", "old", "new"),
		Entry(nil, "held back navigation POST /order[body.size]", "M", "L"),
		Entry(nil, "GET /socket[#2 body.room]", "1", "2"),
		Entry(nil, "GET /socket[#3 close]", "4000", "4001"),
	)

	It("compares a field that is named like a secret, and hides its values", func() {
		Expect(report.Residual).To(ContainElement(And(HaveField("Property", "body.code"), HaveField("Live", HavePrefix("a hidden value")))))
	})

	It("takes no notice of the order of keys, the app's origin or a password", func() {
		Expect(report.Residual).NotTo(ContainElement(HaveField("Target", ContainSubstring("/same"))))
	})

	It("calls a body that it cannot read unobserved", func() {
		Expect(report.Unobserved).To(HaveExactElements(HaveField("Target", "held back request POST /stream")))
	})
})

var _ = It("reads a streamed body over HTTPS", func(ctx SpecContext) {
	site := testsite.Serve(GinkgoTB(), testsite.Config{HTTPS: true, Files: map[string]string{
		"/a": sends(`await fetch('/stream', {method: 'POST', duplex: 'half', body: new Blob(['{&quot;n&quot;: 1}']).stream()})`),
		"/b": sends(`await fetch('/stream', {method: 'POST', duplex: 'half', body: new Blob(['{&quot;n&quot;: 2}']).stream()})`),
	}})
	report := check(ctx, site.URL+"/a", gate.Against(site.URL+"/b"), gate.CAFile(site.CAFile))
	Expect(report.Residual).To(ContainElement(And(HaveField("Property", "body.n"), HaveField("Live", "1"), HaveField("Replay", "2"))))
	Expect(site.Paths()).NotTo(ContainElement("/stream"))
})

var _ = It("seals a step on both sides when only one side's control is flagged", func(ctx SpecContext) {
	page := func(icon string) *testsite.Site {
		button := `<button id=b aria-label=Tidy style="width: 40px; height: 40px" onclick="get('/drop').catch(() => add('Failed'))"><i class=` + icon + `></i></button>`
		return testsite.Serve(GinkgoTB(), testsite.Config{Files: map[string]string{"/": testsite.Page(button, "")}})
	}
	plain, flagged := page("icon-7"), page("icon-trash")
	for _, sides := range [][2]string{{plain.URL, flagged.URL}, {flagged.URL, plain.URL}} {
		report := check(ctx, sides[0], gate.Against(sides[1]), gate.Compare(gate.Behaviour))
		Expect(report.Verdict).To(Equal(gate.Pass))
		Expect(report.Network.Replay.NotCovered).To(HaveExactElements(HaveSuffix("/drop")))
	}
	Expect(flagged.Paths()).NotTo(ContainElement("/drop"))
})

var _ = It("gives no PASS when a scripted step's write is held back", func(ctx SpecContext) {
	site := testsite.Serve(GinkgoTB(), testsite.Config{Files: map[string]string{"/": sends(`await fetch('/cart', {method: 'POST'})`), "/cart": ""}})
	scripted := []gate.Option{gate.Against(site.URL), gate.Interact(false), gate.Steps(archive.Action{Do: "click", On: &archive.Control{Selector: "button"}})}
	report := check(ctx, site.URL, scripted...)
	Expect(report.Unobserved).To(HaveExactElements(HaveField("Note", ContainSubstring("Disposable"))))
	Expect(site.Paths()).NotTo(ContainElement("/cart"))
	Expect(check(ctx, site.URL, append(scripted, gate.Disposable())...).Verdict).To(Equal(gate.Pass))
	Expect(site.Paths()).To(ContainElement("/cart"))
})
