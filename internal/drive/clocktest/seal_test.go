package clocktest_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/coder/websocket"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/gate/gatetest"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/testsite"
	"github.com/clonegate/clonegate/internal/traffic"
)

// escapes are the ways in which the Delete button tries to reach a server. Each asks for an address under /late/.
var escapes = map[string]string{
	"a read":               `fetch('/late/read')`,
	"a write":              `fetch('/late/write', {method: 'DELETE'})`,
	"an allowed write":     `fetch('/late/allowed', {method: 'POST'})`,
	"a blocking request":   `const x = new XMLHttpRequest; x.open('GET', '/late/blocking', false); x.send()`,
	"a beacon":             `navigator.sendBeacon('/late/beacon', 'x')`,
	"a picture":            `new Image().src = '/late/picture'`,
	"a script":             `import('/late/script.js')`,
	"a script with a map":  `import('/mapped.js')`,
	"a frame":              `document.body.append(Object.assign(document.createElement('iframe'), {src: '/late/frame'}))`,
	"a popup":              `open('/late/popup')`,
	"a blank popup's read": `open().fetch(origin + '/late/from-popup')`,
	"a new worker":         `new Worker('/late/worker.js')`,
	"a new shared worker":  `new SharedWorker('/late/shared.js')`,
	"an old worker":        `worker.postMessage('/late/from-worker')`,
	"a service worker":     `registration.active.postMessage('/late/from-service-worker')`,
	"its update":           `registration.update()`,
	"another one":          `navigator.serviceWorker.register('/late/sw.js')`,
	"a prefetch":           `document.head.append(Object.assign(document.createElement('link'), {rel: 'prefetch', href: '/late/prefetch'}))`,
	"speculation rules":    `document.head.append(Object.assign(document.createElement('script'), {type: 'speculationrules', text: '{"prefetch": [{"urls": ["/late/speculated"]}]}'}))`,
	"an event stream":      `new EventSource('/late/events')`,
	"a new socket":         `new WebSocket('/late/socket')`,
	"an old socket":        `socket.send('late')`,
	"a preflight":          `fetch(other + '/late/preflight', {headers: {'x-custom': '1'}})`,
	"a deferred request":   `fetchLater('/late/deferred', {activateAfter: 0}); fetchLater('/late/at-the-end')`,
	"a request at the end": `onpagehide = () => fetch('/late/keepalive', {keepalive: true})`,
	"a timer":              `setTimeout(() => fetch('/late/timer'), 150)`,
}

// sealedSite is a page with a Delete button, and the servers that log what reaches them.
type sealedSite struct {
	site, other *testsite.Site
	messages    atomic.Int32
}

func serveSealed(https bool, handler string) *sealedSite {
	s := &sealedSite{other: testsite.Serve(GinkgoTB(), testsite.Config{})}
	script := fmt.Sprintf(`log = []; const other = %q, worker = new Worker('/relay.js'), socket = new WebSocket('/socket')
		let registration; navigator.serviceWorker.register('/relay.js').then(r => registration = r)
		const read = path => get(path).then(text => log.push(text), () => log.push('no ' + path))
		read('/data')
		b.onmouseenter = b.onfocus = () => fetch('/late/hover').catch(() => {})
		b.onclick = () => { %s }`, s.other.URL, handler)
	s.site = testsite.Serve(GinkgoTB(), testsite.Config{
		HTTPS: https,
		Files: map[string]string{
			"/": testsite.Page(`<button id=b>Delete</button><button id=more onclick="read('/more')">More</button><script src=/app.js></script>`, script), "/data": "stored", "/more": "more",
			"/app.js": "//# sourceMappingURL=/app.js.map", "/app.js.map": "{}", "/mapped.js": "//# sourceMappingURL=/late/map",
			"/relay.js": `onmessage = e => fetch(e.data).catch(() => {})`,
		},
		Handlers: map[string]http.HandlerFunc{"/socket": func(w http.ResponseWriter, r *http.Request) {
			conn, err := websocket.Accept(w, r, nil)
			for err == nil {
				if _, _, err = conn.Read(r.Context()); err == nil {
					s.messages.Add(1)
				}
			}
		}},
	})
	return s
}

func (s *sealedSite) arrivals() []string { return slices.Concat(s.site.Paths(), s.other.Paths()) }

// journey takes the steps, and returns the page's log and what had reached the servers by the end of the load.
func (s *sealedSite) journey(ctx context.Context, spec pass.Spec, driving settings.Driving, steps ...archive.Action) (result *pass.Result, log string, before []string) {
	GinkgoHelper()
	driving.AllowPrivateNetwork, driving.CAFile, driving.AllowRequests = true, s.site.CAFile, []string{"POST /late/allowed", "WS /socket"}
	driving.Budgets.WallMs = 600_000
	var err error
	spec.URL, _ = settings.ParseURL(s.site.URL)
	spec.Setup, err = pass.NewSetup(driving, nil)
	Expect(err).NotTo(HaveOccurred())
	spec.Journey, spec.Unread = drive.RecordedJourney(numbered(steps...)), true
	spec.Then = func(ctx context.Context, page *drive.Page) error {
		value, err := page.Eval(ctx, "log.join()")
		log = string(value)
		return err
	}
	spec.After = func(_ context.Context, _ *drive.Page, step archive.Action, _ evidence.Checkpoint) error {
		if step.N == 0 {
			before = s.arrivals()
		}
		return nil
	}
	result, err = pass.Run(gatetest.Context(ctx), spec)
	Expect(err).NotTo(HaveOccurred())
	return result, log, before
}

func sealedClick() archive.Action {
	step := click("#b")
	step.Sealed = "destructive-wording"
	return step
}

var wait = archive.Action{Do: explore.Wait}

var _ = Describe("A seal", func() {
	DescribeTable("lets nothing reach a server",
		func(ctx SpecContext, https bool) {
			handler := `read('/data'); read('/unknown');`
			for name, code := range escapes {
				handler += fmt.Sprintf("\ntry { %s; tried.push(%q) } catch { if (%[2]q === 'a blocking request') tried.push(%[2]q) }", code, name)
			}
			s := serveSealed(https, "const tried = [];"+handler+"\nlog.push(tried.length + ' tried')")
			store, err := archive.Stage(GinkgoT().TempDir() + "/archive")
			Expect(err).NotTo(HaveOccurred())
			DeferCleanup(store.Discard)
			spec := pass.Spec{Store: store}
			result, afterClick, before := s.journey(ctx, spec, settings.Driving{}, sealedClick(), wait, click("#more"))

			Expect(before).To(ContainElements("/", "/data", "/socket", "/relay.js"))
			Expect(s.arrivals()).To(ConsistOf(append(before, "/app.js.map")), "only the source map comes after the load, and before the seal")
			Expect(s.messages.Load()).To(BeZero())
			Expect(afterClick).To(Equal(fmt.Sprintf(`"stored,%d tried,stored,no /unknown,no /more"`, len(escapes))))
			Expect(strings.Join(result.NotCovered(), " ")).To(And(
				ContainSubstring("/late/hover"), ContainSubstring("/late/timer"), ContainSubstring("/late/preflight"), ContainSubstring("/late/socket"),
				ContainSubstring("/late/events"), ContainSubstring("/late/frame"), ContainSubstring("/late/from-worker"), Not(ContainSubstring("/data"))))
			Expect(result.Held).To(ContainElements(HaveField("URL", HaveSuffix("/late/allowed")), HaveField("Kind", explore.SocketMessage)))
		},
		Entry("over HTTP", false),
		Entry("over HTTPS", true),
	)

	It("stops a read that was queued before it", func(ctx SpecContext) {
		var arrived atomic.Int32
		_, result := visit{
			// So long a chain of requests has its next one wait for page time.
			body: `<button id=b>Delete</button>`, config: counting(&arrived),
			script: `(async () => { for (let i = 0; i < 39; i++) await get('/'); for (;;) await get('/drop') })().catch(() => {})`,
			then:   numbered(sealedClick(), wait, wait),
		}.run(ctx)
		Expect(arrived.Load()).To(BeZero())
		Expect(result.NotCovered()).To(HaveExactElements(HaveSuffix("/drop")))
	})

	It("lasts through a reload, which the store answers, and begins before a dialog is accepted", func(ctx SpecContext) {
		site := testsite.Config{Files: map[string]string{"/data": "stored"}}
		var arrived atomic.Int32
		site.Handlers = counting(&arrived).Handlers
		accepting := click("#b")
		accepting.Dialog = explore.Accept
		log, _ := visit{
			body: `<button id=b onclick="confirm('Sure?') && get('/drop').catch(() => log.push('failed'))">Tidy</button>`, config: site,
			script: `get('/data', {method: 'POST', body: '{"query": "list"}'}).then(text => log.push(text))`,
			then:   numbered(accepting, archive.Action{Do: explore.Reload}, accepting),
		}.run(ctx)
		Expect(log).To(HaveExactElements("stored", "failed"))
		Expect(arrived.Load()).To(BeZero())
	})

	It("answers from the journey's own responses only, and keeps what it first saw from the other journeys", func(ctx SpecContext) {
		site := testsite.Serve(GinkgoTB(), testsite.Config{Files: map[string]string{"/more": "more", "/drop": "dropped", "/": testsite.Page(
			`<button id=more onclick="read('/more')">More</button><button id=b onclick="read('/more'); read('/drop')">Delete</button><button id=tidy onclick="read('/drop')">Tidy</button>`,
			`log = []; const read = path => get(path).then(text => log.push(text), () => log.push('no ' + path))`)}})
		s, spec := &sealedSite{site: site, other: site}, pass.Spec{Responses: &traffic.Store{}}
		var logs []string
		for _, step := range []archive.Action{click("#more"), sealedClick(), click("#tidy")} {
			_, log, _ := s.journey(ctx, spec, settings.Driving{}, step)
			logs = append(logs, log)
		}
		Expect(logs).To(HaveExactElements(`"more"`, `"no /more,no /drop"`, `"no /drop"`))
		Expect(site.Paths()).To(HaveExactElements("/", "/more", "/", "/"))
	})

	It("is lifted for a disposable app's own origin alone", func(ctx SpecContext) {
		s := serveSealed(false, `fetch('/late/write', {method: 'DELETE'}); socket.send('x'); fetch(other + '/late/read'); fetch(other + '/late/write', {method: 'PUT'})`)
		s.journey(ctx, pass.Spec{}, settings.Driving{Disposable: true}, sealedClick())
		Expect(s.site.Requests()).To(ContainElement(And(HaveField("Method", "DELETE"), HaveField("Path", "/late/write"))))
		Eventually(s.messages.Load).Should(BeEquivalentTo(1))
		Expect(s.other.Paths()).To(BeEmpty())
	})
})
