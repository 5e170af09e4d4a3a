package replay_test

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/gatetest"
	"github.com/clonegate/clonegate/internal/testsite"
	. "github.com/clonegate/clonegate/matchers"
	"github.com/clonegate/clonegate/replay"
)

func TestReplay(t *testing.T) {
	testsite.Slow(t)
	gatetest.RunSpecs(t, "replay")
}

type (
	files    = map[string]string
	handlers = map[string]http.HandlerFunc
)

// serve starts a site whose page runs script. There, at(text) adds text with its page time.
func serve(body, script string, config testsite.Config) *testsite.Site {
	all := files{"/": testsite.Page(body, "const at = text => add(text + '@' + performance.now());"+script), "/d.txt": "data"}
	maps.Copy(all, config.Files)
	config.Files = all
	return testsite.Serve(GinkgoTB(), config)
}

// faithfully gates a page, which must pass, and returns the lines that its replay shows with the site gone.
func faithfully(ctx context.Context, site *testsite.Site, path string) []string {
	GinkgoHelper()
	dir := filepath.Join(GinkgoT().TempDir(), "archive")
	options := capture.Options{AllowPrivateNetwork: true, CAFile: site.CAFile, OnlyHosts: []string{"127.0.0.1", "localhost"}}
	Expect(gatetest.Check(ctx, site.URL+path, gate.Driving(options), gate.Passes(1), gate.Out(dir))).To(BeEquivalent())
	site.SetOffline(true)
	defer func() { Expect(site.OfflineContacts()).To(BeZero()) }()
	return shown(ctx, dir, replay.Options{})
}

func shown(ctx context.Context, dir string, options replay.Options) (lines []string) {
	GinkgoHelper()
	options.Eval = "[...out.children].map(line => line.textContent)"
	result, err := replay.Run(gatetest.Context(ctx), dir, options)
	Expect(err).NotTo(HaveOccurred())
	Expect(result.Aborted).To(BeEmpty())
	Expect(json.Unmarshal(result.Value, &lines)).To(Succeed())
	return lines
}

func after(delay time.Duration, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(delay)
		testsite.Reply(http.StatusOK, "text/plain", body)(w, r)
	}
}

var _ = Describe("A replay", func() {
	It("gives each kind of request its answer, over HTTP/2 from an origin that answers out of order", func(ctx SpecContext) {
		site := serve(`<script src="/sjis.js"></script>`, `
			const form = value => { const body = new FormData(); body.append('v', value); return get('/form', {method: 'POST', body}) };
			const blocking = new XMLHttpRequest(); blocking.open('GET', '/hop', false); blocking.send(); add(blocking.response);
			add(japanese);
			for (const answer of [get('/slow'), form('a'), form('b')]) answer.then(add);
			setTimeout(async () => {
				add((await fetch('/empty')).status);
				add((await fetch('/d.txt', {method: 'HEAD'})).status);
				add(await get('/letters', {headers: {range: 'bytes=2-4'}}));
				add(await get('/hop', {method: 'POST', body: 'x'}));
			}, 100)`, testsite.Config{HTTPS: true, Handlers: handlers{
			"/sjis.js": testsite.Reply(http.StatusOK, "text/javascript; charset=Shift_JIS", "japanese = '\x93\xfa\x96\x7b'"),
			"/hop":     testsite.Redirect(http.StatusSeeOther, "/d.txt"),
			"/slow":    after(300*time.Millisecond, "slow"),
			"/empty":   testsite.Reply(http.StatusNoContent, "", ""),
			"/form":    func(w http.ResponseWriter, r *http.Request) { after(0, strings.ToUpper(r.FormValue("v")))(w, r) },
			"/letters": func(w http.ResponseWriter, r *http.Request) {
				http.ServeContent(w, r, "", time.Time{}, strings.NewReader("abcdefg"))
			},
		}})
		Expect(faithfully(ctx, site, "/")).To(Equal([]string{"data", "日本", "slow", "A", "B", "204", "200", "cde", "data"}))
	})

	It("runs every kind of worker in page time", func(ctx SpecContext) {
		site := serve("", `
			const show = event => at(event.data);
			for (const name of ['busy', 'quick']) new Worker('/pool.js', {name}).onmessage = show;
			new Worker('/classic.js').onmessage = show;
			new Worker('/module.js', {type: 'module'}).onmessage = show;
			setTimeout(() => new Worker(URL.createObjectURL(new Blob(['setTimeout(postMessage, 256, "blob")']))).onmessage = show, 1280);
			new SharedWorker('/shared.js').port.onmessage = show;
			navigator.serviceWorker.oncontrollerchange = () => setTimeout(() => get('/cached').then(at), 2560);
			navigator.serviceWorker.register('/service.js')`, testsite.Config{Files: files{
			"/pool.js":    `setTimeout(() => postMessage(name), name == 'busy' ? 128 : 256)`,
			"/classic.js": `importScripts('/lib.js'); setTimeout(() => fetch('/d.txt').then(r => r.text()).then(postMessage), DELAY)`,
			"/lib.js":     `DELAY = 512`,
			"/module.js":  `import word from '/word.js'; setTimeout(() => postMessage(word), 1024)`,
			"/word.js":    `export default 'module'`,
			"/shared.js":  `onconnect = event => setTimeout(() => event.ports[0].postMessage('shared'), 2048)`,
			"/service.js": `oninstall = event => event.waitUntil(caches.open('v1').then(cache => cache.add('/d.txt')));
				onactivate = event => event.waitUntil(clients.claim());
				onfetch = event => { if (event.request.url.endsWith('/cached')) event.respondWith(caches.match('/d.txt')) }`,
		}})
		Expect(faithfully(ctx, site, "/")).To(Equal([]string{"busy@128", "quick@256", "data@512", "module@1024", "blob@1536", "shared@2048", "data@2560"}))
	})

	It("takes the replies of workers in the order of their making", func(ctx SpecContext) {
		site := serve("", `
			const workers = [2e8, 0].map(turns => [Object.assign(new Worker('/count.js'), {onmessage: event => add(event.data)}), turns]);
			setTimeout(() => workers.forEach(([worker, turns]) => worker.postMessage(turns)), 100)`,
			testsite.Config{Files: files{"/count.js": `onmessage = ({data}) => { let n = 0; while (n < data) n++; postMessage(n) }`}})
		Expect(faithfully(ctx, site, "/")).To(Equal([]string{"200000000", "0"}))
	})

	It("follows late redirects at their page time", func(ctx SpecContext) {
		site := serve("", `add(Date.now() - sessionStorage.began)`, testsite.Config{Files: files{
			"/refresh": `<meta http-equiv="refresh" content="2;url=/script"><script>sessionStorage.began = Date.now()</script>`,
			"/script":  `<script>setTimeout(() => location.replace('/'), 1500)</script>`,
		}})
		Expect(faithfully(ctx, site, "/refresh")).To(Equal([]string{"3500"}))
	})

	It("keeps the recorded schedule when asked", func(ctx SpecContext) {
		site := serve("", `get('/slow').then(() => add(performance.now() >= 1000))`, testsite.Config{Handlers: handlers{"/slow": after(1200*time.Millisecond, "")}})
		dir := filepath.Join(GinkgoT().TempDir(), "archive")
		Expect(capture.Page(gatetest.Context(ctx), site.URL, dir, capture.Options{AllowPrivateNetwork: true})).Error().NotTo(HaveOccurred())
		Expect(shown(ctx, dir, replay.Options{})).To(Equal([]string{"false"}))
		Expect(shown(ctx, dir, replay.Options{RestoreTiming: true})).To(Equal([]string{"true"}))
	})
})
