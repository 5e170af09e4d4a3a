package capture_test

import (
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/coder/websocket"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"golang.org/x/image/font/gofont/gomono"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/gatetest"
	"github.com/clonegate/clonegate/internal/testsite"
	"github.com/clonegate/clonegate/replay"
)

func replayed(ctx context.Context, a *archive.Archive, expression string) string {
	GinkgoHelper()
	result, err := replay.Run(gatetest.Context(ctx), a.Dir, replay.Options{Eval: expression})
	Expect(err).NotTo(HaveOccurred())
	Expect(result.Aborted).To(BeEmpty())
	return string(result.Value)
}

var untouched = capture.Options{Interact: new(false)}

var _ = Describe("The page's world", func() {
	It("has client hints that agree with the user agent", func(ctx SpecContext) {
		site := serve(files{"/": "<p>"})
		_, a := captured(ctx, site.URL, untouched)
		Expect(replayed(ctx, a, `navigator.userAgentData.brands.some(b => navigator.userAgent.includes('Chrome/' + b.version))`)).To(Equal("true"))
		Expect(site.Requests()[0].Header.Get("Sec-Ch-Ua")).To(ContainSubstring("Chromium"))
	})

	It("ends each cookie at its page time, however slow the machine is", func(ctx SpecContext) {
		site := testsite.Serve(GinkgoTB(), testsite.Config{
			Header: http.Header{"Set-Cookie": {"server=1; Max-Age=1"}},
			Files: files{"/": `<script>seen = []; document.cookie = 'script=1; max-age=3'; document.cookie = 'dated=1; expires=' + new Date(Date.now() + 5000).toUTCString();
				document.cookie = 'renewed=1; max-age=1'; document.cookie = 'renewed=1'; cookieStore.set({name: 'store', value: '1', expires: Date.now() + 2000}); fetch('/slow');
				for (const ms of [500, 1500, 2500, 3500, 6000]) setTimeout(() => seen.push(document.cookie.match(/\w+(?==)/g).sort().join()), ms);
				setTimeout(() => fetch('/seen?' + seen.join('/')), 7000)</script>`},
			Handlers: map[string]http.HandlerFunc{"/slow": func(http.ResponseWriter, *http.Request) { time.Sleep(1200 * time.Millisecond) }},
		})
		_, a := captured(ctx, site.URL, untouched)
		want := "dated,renewed,script,server,store/dated,renewed,script,store/dated,renewed,script/dated,renewed/renewed"
		Expect(site.Requests()).To(ContainElement(HaveField("Query", want)))
		Expect(replayed(ctx, a, "seen.join('/')")).To(Equal(`"` + want + `"`))
	})

	It("stays in view for content that waits for that", func(ctx SpecContext) {
		site := serve(files{"/": strings.Repeat(`<section style="height: 900px"></section>`, 4) + `<script>document.querySelectorAll('section').forEach((section, n) => { let timer;
			new IntersectionObserver(([seen]) => { clearTimeout(timer); if (seen.isIntersecting) timer = setTimeout(() => fetch('/' + n), 2500) }).observe(section) })</script>`})
		captured(ctx, site.URL, untouched)
		Expect(site.Paths()).To(ContainElements("/0", "/1", "/2", "/3"))
	})

	It("uses a font however late it comes", func(ctx SpecContext) {
		site := testsite.Serve(GinkgoTB(), testsite.Config{
			Files: files{"/": `<style>@font-face { font-family: Late; src: url(/late.ttf); font-display: fallback } span { font: 30px Late, serif }</style><span>iiiiiiii</span><br><span>WWWWWWWW</span>
				<script>setTimeout(() => fetch('/seen?' + new Set([...document.querySelectorAll('span')].map(s => s.offsetWidth)).size + [...document.fonts][0].display), 2000)</script>`},
			Handlers: map[string]http.HandlerFunc{"/late.ttf": func(w http.ResponseWriter, _ *http.Request) {
				// The browser gives such a font three seconds.
				time.Sleep(3500 * time.Millisecond)
				_, _ = w.Write(gomono.TTF)
			}},
		})
		captured(ctx, site.URL, untouched)
		Expect(site.Requests()).To(ContainElement(HaveField("Query", "1fallback")))
	})

	It("lets a large body be read later", func(ctx SpecContext) {
		site := serve(files{"/big.txt": strings.Repeat("x", 3e6), "/": `<script>fetch('/big.txt').then(r => setTimeout(() => r.text().then(t => read = [t.length, performance.now()]), 500))</script>`})
		_, a := captured(ctx, site.URL, untouched)
		Expect(replayed(ctx, a, "read")).To(MatchJSON("[3000000, 500]"))
	})
})

var _ = It("A request that fails only under clonegate leaves a gate INCOMPLETE, and is named", func(ctx SpecContext) {
	whole := packed("zstd", "hello")
	origin := serveRaw(func(target string) string {
		return "HTTP/1.1 200 OK\r\n" + map[string]string{
			"/":       "Content-Type: text/html\r\n\r\n<script>for (const path of ['/ours', '/theirs']) fetch(path).then(r => r.text()).catch(() => {})</script>",
			"/ours":   "Content-Encoding: zstd\r\n\r\n" + whole[:len(whole)-2],
			"/theirs": "Content-Encoding: gzip\r\n\r\nnot gzip at all",
		}[target]
	})
	dir := filepath.Join(GinkgoT().TempDir(), "archive")
	for _, run := range []func() (*gate.Report, error){
		func() (*gate.Report, error) {
			return gate.Check(gatetest.Context(ctx), origin, gate.AllowPrivateNetwork(), gate.Passes(1), gate.Out(dir))
		},
		func() (*gate.Report, error) {
			return gate.Check(gatetest.Context(ctx), dir, gate.Against(dir), gate.Passes(1))
		},
	} {
		report, err := run()
		Expect(err).NotTo(HaveOccurred())
		Expect(report.Verdict).To(Equal(gate.Incomplete))
		Expect(report.Unobserved).To(ConsistOf(And(HaveField("Target", "GET /ours"), HaveField("Note", ContainSubstring("failed under clonegate")))))
	}
})

var _ = It("A sign-in kept in IndexedDB, local storage or a partitioned cookie replays, and none of it is in the archive", func(ctx SpecContext) {
	const token, unnamed, cookie, pin, foreign = "tok3n-9f8e7d6c5b4a3f2e", "Zx81Qw72Er63Ty54Ui45", "c00kie-1a2b3c4d5e6f7a8b", "hunter", "other-site-note"
	site := testsite.Serve(GinkgoTB(), testsite.Config{
		Files: files{"/": `<p></p><script>const opening = indexedDB.open('app'); opening.onsuccess = () => {
			opening.result.transaction('users').objectStore('users').index('byName').get('Ann').onsuccess = async ({target: {result: user}}) => {
				const answer = await fetch('/me?t=' + JSON.parse(localStorage.prefs).t, {headers: {authorization: 'Bearer ' + user.accessToken}});
				document.querySelector('p').textContent = [await answer.text(), user.since.getUTCFullYear(), user.bytes.length, JSON.parse(localStorage.prefs).theme, /chip=/.test(document.cookie)].join(' ') } }</script>`},
		Handlers: map[string]http.HandlerFunc{"/me": func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") == "Bearer "+token && r.Header.Get("Cookie") == "chip="+cookie && r.URL.Query().Get("t") == unnamed {
				_, _ = io.WriteString(w, "Ann")
			}
		}},
	})
	state := filepath.Join(GinkgoT().TempDir(), "state.json")
	Expect(os.WriteFile(state, []byte(`{"cookies": [{"name": "chip", "value": "`+cookie+`", "domain": "127.0.0.1", "path": "/", "secure": true, "sameSite": "None",
		"partitionKey": "http://127.0.0.1", "_crHasCrossSiteAncestor": false}], "origins": [{"origin": "https://other.test", "localStorage": [{"name": "a", "value": "`+foreign+`"}]},
		{"origin": "`+site.URL+`", "localStorage": [{"name": "prefs", "value": "{\"theme\":\"dark\",\"t\":\"`+unnamed+`\",\"password\":\"`+pin+`\"}"}],
		"indexedDB": [{"name": "app", "version": 2, "stores": [{"name": "users", "keyPath": "id", "indexes": [{"name": "byName", "keyPath": "name"}], "records": [{"valueEncoded": {"id": 1, "o": [
			{"k": "id", "v": 7}, {"k": "name", "v": "Ann"}, {"k": "accessToken", "v": "`+token+`"}, {"k": "since", "v": {"d": "2020-05-06T00:00:00.000Z"}},
			{"k": "bytes", "v": {"ta": {"b": "c2VjcmV0", "k": "ui8"}}}]}}]}]}]}]}`), 0o600)).To(Succeed())
	dir := filepath.Join(GinkgoT().TempDir(), "archive")
	report, err := gate.Check(gatetest.Context(ctx), site.URL, gate.AllowPrivateNetwork(), gate.Passes(1), gate.Out(dir), gate.StorageState(state))
	Expect(err).NotTo(HaveOccurred())
	Expect(report.Residual).To(BeEmpty())
	Expect(report.Verdict).To(Equal(gate.Pass))
	Expect(replayed(ctx, &archive.Archive{Dir: dir}, "document.body.innerText")).To(Equal(`"Ann 2020 6 dark true"`))
	for _, secret := range []string{token, unnamed, cookie, pin, foreign, "c2VjcmV0"} {
		Expect(everyByteOf(dir)).NotTo(ContainSubstring(secret))
	}
})

var _ = DescribeTable("A socket whose path has a bare % opens", func(ctx SpecContext, secure bool) {
	site := testsite.Serve(GinkgoTB(), testsite.Config{HTTPS: secure, Files: files{"/": `<script>new WebSocket('/ok').onmessage = e => heard = e.data; new WebSocket('/5%')</script>`},
		Handlers: map[string]http.HandlerFunc{"/ok": func(w http.ResponseWriter, r *http.Request) {
			conn, _ := websocket.Accept(w, r, nil)
			_ = conn.Write(r.Context(), websocket.MessageText, []byte("hi"))
			_ = conn.Close(websocket.StatusNormalClosure, "")
		}}})
	options := untouched
	options.CAFile = site.CAFile
	_, a := captured(ctx, site.URL, options)
	// The site's own net/http refuses the path, which shows that it went out as it stands.
	Expect(a.Entries).To(ContainElement(And(HaveField("URL", "ws"+site.URL[len("http"):]+"/5%"), HaveField("Status", http.StatusBadRequest))))
	Expect(replayed(ctx, a, "heard")).To(Equal(`"hi"`))
}, Entry("over ws", false), Entry("over wss", true))

var _ = It("A copy whose document breaks off gets a FAIL", func(ctx SpecContext) {
	whole := serve(files{"/": "<p>one<p>two"})
	cut := serveRaw(func(string) string {
		return "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 12\r\n\r\n<p>one"
	})
	Expect(gate.Check(gatetest.Context(ctx), whole.URL, gate.Against(cut), gate.AllowPrivateNetwork(), gate.Passes(1))).To(HaveField("Verdict", gate.Fail))
})

var _ = It("A page that shows less under clonegate's clock is held against a plain load unasked, and gets no PASS", func(ctx SpecContext) {
	site := serve(files{"/": `<p>Loading</p><script>new PerformanceObserver(() => document.querySelector('p').textContent = 'Ready').observe({type: 'navigation', buffered: true})</script>`})
	report, err := gate.Check(gatetest.Context(ctx), site.URL, gate.AllowPrivateNetwork(), gate.Passes(1), gate.Interact(false))
	Expect(err).NotTo(HaveOccurred())
	Expect(report.Verdict).To(Equal(gate.Incomplete))
	Expect(report.Perturbed).To(ContainElement(HaveField("Replay", ContainSubstring("Ready"))))
})
