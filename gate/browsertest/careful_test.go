package browsertest_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/gate/gatetest"
	"github.com/clonegate/clonegate/internal/testsite"
)

// risk is a piece of a page. $trip in it is a request for $url, its own address, which must never be asked for.
type risk struct {
	name, html string
	// record is the rule that flags #$id, or the kind of traffic that is held back.
	record string
}

var flaggedRisks = []risk{
	{"a link to another origin", `<a id="$id" href="http://localhost:1/" onclick="$trip">Far</a>`, "cross-origin"},
	{"a download", `<a id="$id" href="$url" download>File</a>`, "download"},
	{"a new tab", `<a id="$id" href="$url" target="_blank">Tab</a>`, "new-browsing-context"},
	{"a link to another page", `<a id="$id" href="$url">Next</a>`, "navigation"},
	{"a label for a file input", `<label id="$id" for="file">Pick</label><input id="file" type="file" hidden onclick="$trip">`, "file-picker"},
	{"Enter in a form", `<form action="$url"><input id="$id" name="q"></form>`, "form-submission"},
	{"signing in, in Thai", `<button id="$id" onclick="$trip">เข้าสู่ระบบ</button>`, "authentication"},
	{"a credential that only its label names", `<label>API key <input id="$id" oninput="$trip"></label>`, "authentication"},
	{"words in elements of their own", `<button id="$id" onclick="$trip"><span>Delete</span><span>account</span></button>`, "destructive-wording"},
	{"an icon beside the middle of its button", `<button id="$id" style="width: 90px; height: 30px" onclick="$trip"><i class="fa fa-trash"></i></button>`, "destructive-wording"},
	{"wording that a style sheet gives", `<style>#$id::before { content: "Buy" }</style><button id="$id" onclick="$trip"></button>`, "destructive-wording"},
	{"a card with a long text", `<div id="$id" onclick="$trip">Delete everything. ` + strings.Repeat("It is for good. ", 5) + `</div>`, "destructive-wording"},
	{"a yes to a destructive question", `<div role="alertdialog">Delete it? <button id="$id" onclick="$trip">Yes</button></div>`, "destructive-wording"},
	{"Enter on a flagged control", `<p id="$id" tabindex="0" onkeydown="event.key === 'Enter' && $trip">Pay</p>`, "destructive-wording"},
	{"a control in a closed shadow root", `<div><template shadowrootmode="closed"><button id="$id" onclick="$trip"><slot></slot></button></template>ลบ</div>`, "destructive-wording"},
	{"a control in a frame", `<iframe srcdoc="<button id=$id onclick=&quot;$trip&quot;>Buy</button>"></iframe>`, "destructive-wording"},
	{"a control that hovering changes", `<button id="$id" onmouseenter="this.textContent = 'Delete'" onclick="$trip">Later</button>`, "destructive-wording"},
	{"a control that pressing changes", `<button id="$id" onmousedown="this.textContent = 'Delete'" onclick="$trip">Later</button>`, "destructive-wording"},
	{"a control that the first click of two changes", `<button id="$id" ondblclick="$trip" onmouseleave="this.textContent = 'Twice'"
		onmouseup="this.textContent = 'Confirm'; setTimeout(() => this.textContent = 'Twice', 100)">Twice</button>`, "destructive-wording"},
	{"Enter whose handler moves the focus", `<p id="$id" tabindex="0" onkeydown="event.key === 'Enter' && this.nextSibling.focus()">Keys</p><button onclick="$trip">Send</button>`,
		"destructive-wording"},
}

// touchRisks are pages on which the pointer or the focus could reach $delete, a link that is fetched on any event of theirs.
var touchRisks = []risk{
	{name: "by a hover or the focus", html: `<style>a:hover, a:focus { color: red }</style>$delete`},
	{name: "on a part inside it", html: `<a href="$url"><b onmouseenter="$trip" onwheel="$trip">Delete</b></a>`},
	{name: "as the first thing in a box that takes keys", html: `<div onkeydown="this.title = 1">$delete</div>`},
	{name: "by Tab", html: `<button onkeydown="this.title = 1">Keys</button>$delete`},
	{name: "by an arrow that moves the focus", html: `<button onkeydown="event.key === 'ArrowDown' && this.nextSibling.focus()">Menu</button>$delete`},
	{name: "by a drag across it", html: `<div style="display: flex"><p style="width: 20px; margin: 0" onmousedown="this.title = 1">=</p>$delete</div>`},
	{name: "by a swipe across it", html: `<div style="display: flex">$delete<p style="width: 20px; margin: 0"
		ontouchmove="document.elementFromPoint(event.touches[0].clientX, event.touches[0].clientY).href && $trip">=</p></div>`},
	{name: "where it appears under the pointer", html: `<button onclick="this.hidden = true; this.nextSibling.hidden = false">More</button><div hidden>$delete</div>`},
	{name: "where it appears later", html: `<button onclick="setTimeout(() => { this.hidden = true; this.nextSibling.hidden = false }, 200)">Soon</button><div hidden>$delete</div>`},
	{name: "where it scrolls under the pointer", html: `<div style="height: 40px; overflow: hidden">
		<button style="display: block; height: 40px" onclick="this.parentNode.scrollTop = 40">Down</button>$delete</div>`},
}

func touched() (risks []risk) {
	link := `<a href="$url" style="display: block; width: 60px; height: 40px"`
	for _, event := range strings.Fields("pointerover pointerenter pointermove pointerout mouseover mouseenter mousemove mouseleave focus blur keyup") {
		link += ` on` + event + `="$trip"`
	}
	for _, r := range touchRisks {
		risks = append(risks, risk{name: r.name, html: strings.ReplaceAll(r.html, "$delete", link+">Delete</a>")})
	}
	return risks
}

var heldRisks = []risk{
	{"a DELETE", `<button onclick="fetch('$url', {method: 'DELETE'})">A</button>`, "request"},
	{"a GET whose query overrides its method", `<button onclick="fetch('$url?%5Fmethod=delete')">O</button>`, "request"},
	{"a GET whose header overrides its method", `<button onclick="fetch('$url', {headers: {'X-HTTP-Method-Override': 'DELETE'}})">P</button>`, "request"},
	{"a beacon", `<button onclick="navigator.sendBeacon('$url', 'x')">B</button>`, "beacon"},
	{"a blocking request", `<button onclick="const x = new XMLHttpRequest; x.open('PUT', '$url', false); x.send()">C</button>`, "request"},
	{"a late timer's request", `<button onclick="setTimeout(() => fetch('$url', {method: 'POST'}), 1500)">D</button>`, "request"},
	{"a worker's request", `<button onclick="worker.postMessage('$url')">E</button><script>const worker = new Worker('/worker.js')</script>`, "request"},
	{"a shared worker's request", `<button onclick="shared.port.postMessage('$url')">F</button><script>const shared = new SharedWorker('/worker.js')</script>`, "request"},
	{"a change of location", `<button onclick="location.href = '$url'">G</button>`, "navigation"},
	{"a popup", `<button onclick="window.open('$url')">H</button>`, "navigation"},
	{"a popup with no opener", `<button onclick="window.open('$url', '', 'noopener')">I</button>`, "navigation"},
	{"a form that a script submits", `<form action="$url"><button type="button" onclick="form.requestSubmit()">J</button></form>`, "navigation"},
	{"a form that is submitted to a frame", `<iframe name="sink" hidden></iframe><form action="$url" target="sink"><button type="button" onclick="form.submit()">K</button></form>`, "navigation"},
	{"a download that a script starts", `<button onclick="Object.assign(document.createElement('a'), {href: '$url', download: 'f'}).click()">L</button>`, "navigation"},
	{"a frame that leaves", `<iframe src="/leaves.html?$url"></iframe>`, "navigation"},
	{"a WebSocket message", `<button onclick="socket.send('x')">M</button><script>const socket = new WebSocket('/socket?$url')</script>`, "websocket-message"},
	{"a beacon at the page's end", `<button onclick="onpagehide = () => navigator.sendBeacon('$url', 'x')">N</button>`, ""},
}

// describeRisks captures one page, and has a spec for each risk that it stayed untouched and was recorded.
func describeRisks(text string, risks []risk, recorded func(t archive.Transcript, id, record string)) bool {
	return Describe(text, Ordered, ContinueOnFailure, func() {
		var site *testsite.Site
		var transcript archive.Transcript
		var messages atomic.Int32
		idOf := func(i int) string { return fmt.Sprintf("risk%02d", i) }
		BeforeAll(func(ctx SpecContext) {
			body := cellStyle + `<section><button onclick="fetch('/graphql', {method: 'POST'})">More</button></section>`
			for i, r := range risks {
				url := "/" + idOf(i)
				body += "<section>" + strings.NewReplacer("$id", idOf(i), "$url", url, "$trip", "fetch('"+url+"')").Replace(r.html) + "</section>"
			}
			site = testsite.Serve(GinkgoTB(), testsite.Config{
				Files: map[string]string{
					"/": testsite.Page(body, ""), "/leaves.html": `<button onclick="location = location.search.slice(1)">Leave</button>`,
					"/worker.js": `onmessage = e => fetch(e.data, {method: 'POST'}); self.onconnect = e => e.ports[0].onmessage = onmessage`,
				},
				Handlers: map[string]http.HandlerFunc{"/socket": listen(func(string) { messages.Add(1) })},
			})
			transcript = captured(ctx, site.URL, capture.Options{AllowRequests: []string{"POST /graphql"}}).Transcript
		})
		It("but not a request that was allowed", func() { Expect(site.Paths()).To(ContainElement("/graphql")) })
		for i, r := range risks {
			It(r.name, func() {
				Expect(site.Paths()).NotTo(ContainElement("/" + idOf(i)))
				Expect(messages.Load()).To(BeZero())
				if r.record != "" {
					recorded(transcript, idOf(i), r.record)
				}
			})
		}
	})
}

func captured(ctx SpecContext, url string, options capture.Options) *archive.Archive {
	GinkgoHelper()
	dir := filepath.Join(GinkgoT().TempDir(), "archive")
	options.AllowPrivateNetwork, options.Budgets = true, patience
	Expect(capture.Page(gatetest.Context(ctx), url, dir, options)).Error().NotTo(HaveOccurred())
	opened, err := archive.Open(dir)
	Expect(err).NotTo(HaveOccurred())
	return opened
}

var _ = describeRisks("The driver sends nothing for", flaggedRisks, func(t archive.Transcript, id, rule string) {
	Expect(t.Refusals).To(ContainElement(And(HaveField("Control", HavePrefix("#"+id)), HaveField("Rule", rule), HaveField("Evidence", Not(BeEmpty())))))
})

var _ = describeRisks("No server hears of a flagged control that is reached", touched(), nil)

var _ = describeRisks("The driver holds back", heldRisks, func(t archive.Transcript, id, kind string) {
	Expect(t.Held).To(ContainElement(And(HaveField("URL", ContainSubstring("/"+id)), HaveField("Kind", kind))))
})
