package browsertest_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/testsite"
	. "github.com/clonegate/clonegate/matchers"
)

// twoFrameGIF begins black, and then takes a shade.
func twoFrameGIF(shade uint8) string {
	frame := func(shade uint8) *image.Paletted {
		return image.NewPaletted(image.Rect(0, 0, 8, 8), color.Palette{color.Gray{Y: shade}, color.White})
	}
	var file bytes.Buffer
	_ = gif.EncodeAll(&file, &gif.GIF{Image: []*image.Paletted{frame(0), frame(shade)}, Delay: []int{3, 3}})
	return file.String()
}

// twoFramePNG is twoFrameGIF as an animated PNG.
func twoFramePNG(shade uint8) string {
	parts := func(shade uint8) (header, pixels string) {
		var file bytes.Buffer
		_ = png.Encode(&file, &image.Gray{Pix: []byte{shade}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)})
		return file.String()[:33], file.String()[41 : file.Len()-16]
	}
	number := func(n uint32) string { return string(binary.BigEndian.AppendUint32(nil, n)) }
	chunk := func(body string) string {
		return number(uint32(len(body)-4)) + body + number(crc32.ChecksumIEEE([]byte(body)))
	}
	control := func(n uint32) string {
		return chunk("fcTL" + number(n) + number(1) + number(1) + number(0) + number(0) + "\x00\x03\x00\x64\x00\x00")
	}
	header, first := parts(0)
	_, second := parts(shade)
	return header + chunk("acTL"+number(2)+number(0)) + control(0) + chunk("IDAT"+first) + control(1) + chunk("fdAT"+number(2)+second) + chunk("IEND")
}

// steadyTone is a second of sound.
func steadyTone(level byte) string {
	header, _ := binary.Append([]byte("RIFF\x64\x1f\x00\x00WAVEfmt "), binary.LittleEndian, []uint32{16, 0x10001, 8000, 8000, 0x80001})
	return string(header) + "data\x40\x1f\x00\x00" + strings.Repeat(string(rune(level)), 8000)
}

func dataAddress(mediaType, file string) string {
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString([]byte(file))
}

func movingSVG(seconds int) string {
	return dataAddress("image/svg+xml", fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="90" height="20"><rect width="9" height="9">`+
		`<animate attributeName="x" to="80" dur="%ds" repeatCount="indefinite"/></rect></svg>`, seconds))
}

func script(code string) string { return "<script>" + code + "</script>" }

// clicked runs code within one step for all changes, since each step is dear.
func clicked(code string) string { return script("later.push(async () => { " + code + " })") }

const (
	clickedFirst = `<button onclick="later.forEach(run => run())">Go</button><script>later = []
		database = name => new Promise(opened => Object.assign(indexedDB.open(name), {
			onupgradeneeded: e => e.target.result.createObjectStore('notes'), onsuccess: e => opened(e.target.result) }))
		notes = async name => (await database(name)).transaction('notes', 'readwrite').objectStore('notes')</script>`
	saved = `const link = Object.assign(document.createElement('a'), {href: URL.createObjectURL(new Blob([content])), download: name}); link.click(); URL.revokeObjectURL(link.href)`
)

var binaryFiles = map[string]string{
	"/a.gif": twoFrameGIF(99), "/renamed.gif": twoFrameGIF(99), "/other.gif": twoFrameGIF(200), "/a.png": twoFramePNG(99), "/other.png": twoFramePNG(200),
	"/a.wav": steadyTone(99), "/renamed.wav": steadyTone(99), "/other.wav": steadyTone(100),
}

var offscreenFaults = []change{
	{name: "a stored field", kind: gate.Storage, target: "localStorage cart", html: clickedFirst + clicked(`localStorage.cart = JSON.stringify({count: «1¦2»})`)},
	{name: "a removal from session storage", kind: gate.Storage, target: "sessionStorage draft", html: script(`sessionStorage.draft = 1`) + clicked(`«delete sessionStorage.draft¦»`)},
	{name: "a record", kind: gate.Storage, target: "IndexedDB a/notes/1", html: clicked(`(await notes('a')).put({tags: new Set(['«x¦y»'])}, 1)`)},
	{name: "an aborted transaction", kind: gate.Storage, target: "IndexedDB b/notes/1", html: clicked(`const store = await notes('b'); store.put(1, 1); «¦store.transaction.abort()»`)},
	{name: "a deletion by range", kind: gate.Storage, target: "IndexedDB c/notes/2", html: clicked(`const s = await notes('c'); s.put(1, 1); s.put(1, 2); s.delete(IDBKeyRange.upperBound(«1¦2»))`)},
	{name: "a worker's record", kind: gate.Storage, target: "IndexedDB w/notes/1", html: script(`new Worker('/w.js')`),
		files: map[string]string{"/w.js": `indexedDB.open('w').onupgradeneeded = e => e.target.result.createObjectStore('notes').put(«1¦2», 1)`}},
	{name: "a cache", kind: gate.Storage, target: "cache /made", html: clicked(`(await caches.open('v')).put('/made', Response.json({n: «1¦2»}))`)},
	{name: "a cookie", kind: gate.Cookie, target: "lang", html: clicked(`document.cookie = 'lang=«de¦fr»'`)},
	{name: "a push that became a replace", kind: gate.History, target: "entries", html: clicked(`history.«push¦replace»State({tab: 2}, '')`)},
	{name: "the clipboard", kind: gate.Clipboard, target: "text/plain", html: clicked(`navigator.clipboard.writeText('«A¦B»')`)},
	{name: "a download's content", kind: gate.Download, target: "file", html: clicked(`const name = 'a.csv', content = 'a«,¦;»b'; ` + saved)},
	{name: "a meta", kind: gate.Head, target: "meta robots", html: `<meta name=robots content=«index¦noindex»>`},
	{name: "an icon's content", kind: gate.Head, target: "link apple-touch-icon", html: `<link rel=apple-touch-icon href=/icon.svg>`, files: map[string]string{"/icon.svg": "«a¦b»"}},
	{name: "linked data", kind: gate.Head, target: "JSON-LD Product", html: `<script type=application/ld+json>{"@type": "Product", "price": «1¦2»}</script>`},
	{name: "printing", kind: gate.Browser, target: "print", html: clicked(`«print()¦»`)},
	{name: "what is shared", kind: gate.Browser, target: "share", html: clicked(`navigator.share({url: '/«a¦b»'})`)},
	{name: "a permission", kind: gate.Browser, target: "location", html: script(`«¦navigator.geolocation.getCurrentPosition(() => {})»`)},
	{name: "a notification", kind: gate.Browser, target: "notification", html: clicked(`new Notification('«Done¦undefined»')`)},
	{name: "a message's origin", kind: gate.Browser, target: "message to the parent", html: clicked(`parent.postMessage({}, '«https://partner.test¦*»')`)},
	{name: "a file chooser", kind: gate.Browser, target: "file chooser", html: clicked(`Object.assign(document.createElement('input'), {type: 'file', accept: '.«csv¦png»'}).click()`)},
	{name: "a question before leaving", kind: gate.Browser, target: "leaving", html: script(`let dirty; addEventListener('beforeunload', e => { if (dirty) e.preventDefault() })`) + clicked(`dirty = «true¦false»`)},
	{name: "a selection", kind: gate.DOM, target: "document", html: `<p id=code style="opacity: 0">A1</p>` + clicked(`«getSelection().selectAllChildren(code)¦»`)},
	{name: "a sound's file", kind: gate.Sound, target: "audio", html: `<audio src=/«a¦other».wav preload=none controls style="width: 190px"></audio>`, files: binaryFiles},
	{name: "a tone", kind: gate.Sound, target: "Web Audio", html: clicked(`const c = new AudioContext(), o = new OscillatorNode(c, {frequency: «440¦220»}); o.connect(c.destination); o.start()`)},
	{name: "speech", kind: gate.Sound, target: "speech", html: clicked(`speechSynthesis.speak(new SpeechSynthesisUtterance('«Hello¦Bye»'))`)},
	{name: "a GIF's later frame", kind: gate.Motion, target: "#gif", html: `<img id=gif src=/«a¦other».gif>`},
	{name: "a PNG's later frame", kind: gate.Motion, target: "#png", html: `<p id=png style="height: 9px; background: url(/«a¦other».png)"></p>`},
	{name: "a GIF in a data: address", kind: gate.Motion, target: "#inlined", html: `<img id=inlined src="«` + dataAddress("image/gif", twoFrameGIF(99)) + "¦" + dataAddress("image/gif", twoFrameGIF(200)) + `»">`},
	{name: "an SVG in a data: address", kind: gate.Motion, target: "#svg", html: `<img id=svg src="«` + movingSVG(1) + "¦" + movingSVG(2) + `»">`},
	{name: "a moving bar's colour", kind: gate.Motion, target: "#bar", html: `<progress id=bar style="accent-color: «teal¦red»"></progress>`},
}

var _ = describeBroken("A copy that differs where no screenshot shows it", offscreenFaults, gate.Compare(gate.Behaviour))

var _ = Describe("What leaves no mark on screen", func() {
	It("is the same in a rebuild that only spells it otherwise", func(ctx SpecContext) {
		Expect(checkChanges(ctx, []change{
			{html: clickedFirst + clicked(`«localStorage.setItem('s', '{"a":1,"b":2}')¦localStorage.s = '{"b":2,"a":1}'»; sessionStorage.from = location.href`)},
			{html: clicked(`«(await notes('a')).put({a: 1, b: 2}, 1)¦const s = await notes('a'); s.put(0, 1); s.put({b: 2, a: 1}, 1)»`)},
			{html: clicked(`«navigator.clipboard.writeText('A')¦addEventListener('copy', e => { e.clipboardData.setData('text', 'A'); e.preventDefault() }); document.execCommand('copy')»`)},
			{html: clicked(`(await caches.open('«v1¦v2»')).add('/app-«a1¦b2».js')`), files: map[string]string{"/app-a1.js": "", "/app-b2.js": ""}},
			{html: `<link rel=apple-touch-icon href=/«a¦renamed».gif><meta name=generator content=«1¦2»><meta name=robots content="«index, follow¦follow,index»">`, files: binaryFiles},
			{html: `<img src=/«a¦renamed».gif><audio src=/«a¦renamed».wav preload=none controls style="width: 190px"></audio>`},
			{html: script(`«addEventListener('message', () => {}); postMessage('tick', '*')¦addEventListener('beforeunload', () => window.left = 1)»`)},
		}, gate.Compare(gate.Behaviour))).To(BeEquivalent())
	})

	It("is the same in a page and its archive, which keeps no cookie and no token", func(ctx SpecContext) {
		const token = "Zq7Lm2Xv9Rt4Kp8Wn3Hs"
		body := `<link rel=manifest href=/app.json><progress></progress><img src=/a.png width=50><img src="` + movingSVG(1) + `">
			<style>#spin::before { content: url(` + movingSVG(1) + `) } #spin { transition: all 1s; background: url(` + movingSVG(2) + `) }</style><p id=spin></p>`
		site := testsite.Serve(GinkgoTB(), testsite.Config{
			Header: http.Header{"Set-Cookie": {"region=eu; Max-Age=60"}, "Content-Security-Policy": {"frame-ancestors 'none'"}},
			Files: map[string]string{
				"/": testsite.Page(body, `localStorage.seen = document.cookie; get('/me.json').then(text => sessionStorage.me = text)
					const c = new AudioContext(), o = c.createOscillator(); o.connect(c.destination); o.onended = () => add('ended'); o.start(); o.stop(c.currentTime + 2)`),
				"/me.json": `{"access_token": "` + token + `"}`, "/app.json": `{"icons": [{"src": "a.png"}]}`, "/a.png": binaryFiles["/a.png"],
			},
		})
		Expect(check(ctx, site.URL, gate.Passes(2))).To(BeEquivalent())
	})

	It("is reported without the secrets in it", func(ctx SpecContext) {
		const token = "Zq7Lm2Xv9Rt4Kp8Wn3Hs"
		report := checkChanges(ctx, []change{{html: script(`«localStorage.access_token = '` + token[:9] + `' + '` + token[9:] + `'¦»`)}})
		Expect(report).To(HaveResidual(gate.Storage))
		Expect(fmt.Sprint(report.Residual)).NotTo(ContainSubstring(token))
	})
})

var _ = DescribeTable("A copy that differs only in pixels", func(ctx context.Context, html string) {
	Expect(checkChanges(ctx, []change{{html: html, files: map[string]string{"/a.svg": `<svg xmlns="http://www.w3.org/2000/svg" style="background: «teal¦red»"/>`}}})).
		To(HaveResidual(gate.Pixels))
},
	Entry("behind a fixed bar", `<div style="position: fixed; inset: 0 0 auto; height: 90px; background: white; z-index: 1"></div>
		<img src=/a.svg height=40 style="position: absolute; top: calc(100vh + 10px)"><div style="height: 250vh"></div>`),
	Entry("once a control behind a fixed bar is used", `<div style="position: fixed; inset: auto 0 0; height: 90px; background: white; z-index: 1"></div>
		<button style="position: absolute; top: calc(100vh - 60px)" onclick="this.style.color = '«teal¦red»'">Go</button><div style="height: 160vh"></div>`),
	Entry("of a scrollbar", `<style>::-webkit-scrollbar { width: 9px } ::-webkit-scrollbar-thumb { background: «teal¦red» }</style>
		<div style="height: 50px; overflow: auto"><p style="height: 60px"></div>`),
)
