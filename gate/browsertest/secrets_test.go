package browsertest_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image/png"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/testsite"
	. "github.com/clonegate/clonegate/matchers"
	"github.com/clonegate/clonegate/reports"
)

func textOfFiles(dir string) string {
	var all strings.Builder
	Expect(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			content, _ := os.ReadFile(path)
			all.Write(content)
		}
		return err
	})).To(Succeed())
	return all.String()
}

func textOfReports(report *gate.Report) string {
	var all bytes.Buffer
	Expect(json.NewEncoder(&all).Encode(report)).To(Succeed())
	for _, write := range []func(io.Writer, *gate.Report) error{reports.GateText, reports.GateHTML, reports.GateJUnit} {
		Expect(write(&all, report)).To(Succeed())
	}
	return all.String()
}

func leaksIn(text string, secrets ...string) (leaked []string) {
	for _, secret := range secrets {
		if strings.Contains(text, secret) {
			leaked = append(leaked, secret)
		}
	}
	return leaked
}

var _ = Describe("A page with secrets", Ordered, ContinueOnFailure, func() {
	const session, csrf, signature, apiKey, password = "7d02c9e41fb85a36d0c2", "a91f03be77c24d58e6b1", "Zk3Qx9Lm2Vb7Tn5Rc8Wd", "5be8a07c13f94d62ab70", "Tr0ub4dor&3"
	secrets := []string{session, csrf, signature, apiKey, "Tr0ub4dor"}
	steps := []archive.Action{{Do: "type", On: &archive.Control{Selector: "#second"}, Text: password}}
	var site *testsite.Site
	var report *gate.Report
	BeforeAll(func(ctx SpecContext) {
		script := `window.apiKey = "` + apiKey + `"`
		sum := sha256.Sum256([]byte(script))
		body := fmt.Sprintf(`<meta name=csrf-token content=%s><script src=/key.js integrity="sha256-%s"></script><input id=second type=password>
			<p data-page="%s %s">Your key: <code id=shown></code></p>`, csrf, base64.StdEncoding.EncodeToString(sum[:]), strings.Repeat("long ", 59), session)
		site = testsite.Serve(GinkgoTB(), testsite.Config{
			Header: http.Header{"Set-Cookie": {"sid=" + session + "; HttpOnly", "XSRF-TOKEN=" + csrf}},
			Files: map[string]string{"/key.js": script, "/me.json": `{"jwt":"eyJhbGciOiJIUzI1NiJ9.eyJuYW1lIjoiQW5uIn0.` + signature + `"}`, "/": testsite.Page(body, `
				shown.textContent = apiKey; add(document.cookie.includes(document.querySelector('meta[name=csrf-token]').content));
				get('/me.json').then(JSON.parse).then(async ({jwt}) => {
					add(JSON.parse(atob(jwt.split('.')[1])).name);
					const own = crypto.randomUUID(), visitor = document.querySelector('p').dataset.page.slice(-20);
					add((await get('/echo', {method: 'POST', headers: {'x-session-id': own}, body: JSON.stringify({own, visitor})})).includes(own));
				})`)},
			Handlers: map[string]http.HandlerFunc{"/echo": func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) }},
		})
		report = check(ctx, site.URL, gate.Driving(capture.Options{AllowPrivateNetwork: true, Budgets: patience, Steps: steps, Interact: new(false)}), gate.Out(filepath.Join(GinkgoT().TempDir(), "archive")))
	})

	It("replays like the live page", func() { Expect(report).To(BeEquivalent()) })

	It("leaves none in its archive", func() {
		Expect(textOfFiles(report.Archive)).To(ContainSubstring("eyJuYW1lIjoiQW5uIn0"))
		Expect(leaksIn(textOfFiles(report.Archive), secrets...)).To(BeEmpty())
	})

	It("has the one that it shows painted over", func() {
		shot, err := png.Decode(bytes.NewReader(report.Timeline[len(report.Timeline)-1].Screenshots.Live))
		Expect(err).NotTo(HaveOccurred())
		grey := 0
		for x := range 400 {
			for y := range 200 {
				if r, g, b, _ := shot.At(x, y).RGBA(); r == 0x8080 && g == r && b == r {
					grey++
				}
			}
		}
		Expect(grey).To(BeNumerically(">", 2000))
	})

	It("asks for its steps again before a live side would get the password's mask", func(ctx SpecContext) {
		Expect(gate.Check(ctx, report.Archive, gate.Against(site.URL), gate.AllowPrivateNetwork())).Error().To(MatchError(ContainSubstring("give the steps again")))
	})
})

var _ = Describe("Two sides with other secrets", Ordered, ContinueOnFailure, func() {
	var report *gate.Report
	BeforeAll(func(ctx SpecContext) {
		report = checkChanges(ctx, []change{{files: map[string]string{"/price": "1"}, html: `<a id=link href="/out?token=«a91f03be77c24d58e6b1¦b82e14cf66d35e49f7a0»">Out</a>
			<script>fetch('/price?code=«SUMMER¦WINTER»'); fetch('/price?access_token=«3c5e7a9b1d2f4e6a8c0b¦4d6f8b0c2e3a5f7b9d1c»')</script>`}})
	})

	It("leak none in any report", func() {
		Expect(leaksIn(textOfReports(report), "a91f03be77c24d58e6b1", "b82e14cf66d35e49f7a0", "3c5e7a9b1d2f4e6a8c0b")).To(BeEmpty())
	})

	It("still differ in what the page holds", func() { Expect(report).To(HaveResidual(gate.DOM, OnTarget("#link"))) })

	It("differ in a value that only has a secret's name, and not in a credential that is sent", func() {
		Expect(report).To(HaveResidual(gate.Network, HaveField("Property", "code")))
		Expect(report).NotTo(HaveResidual(gate.Network, HaveField("Property", "access_token")))
	})
})
