// These specs gate real pages in a real browser. Many cases share a page, each in a cell of its own, since a pass is dear.
package browsertest_test

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/gatetest"
	"github.com/clonegate/clonegate/internal/testsite"
	. "github.com/clonegate/clonegate/matchers"
)

func TestBrowser(t *testing.T) {
	testsite.Slow(t)
	gatetest.RunSpecs(t, "the gate in a browser")
}

// change is a piece of a page. Its html and files write each edit as «original¦copy».
type change struct {
	name, html string
	files      map[string]string
	// kind and target are those of the residual that it must cause. Any target that holds this one will do.
	kind   gate.Kind
	target string
}

// side returns text as the original (0) or the copy (1) has it.
func side(text string, which int) string {
	before, rest, found := strings.Cut(text, "«")
	if !found {
		return text
	}
	edit, after, _ := strings.Cut(rest, "»")
	return before + strings.Split(edit, "¦")[which] + side(after, which)
}

const cellStyle = `<style>body { margin: 0; font: 14px sans-serif } section { float: left; position: relative; width: 200px; height: 110px }
iframe { width: 180px; height: 80px } p, ul { margin: 0 }</style>`

// serveChanges serves one side of a page that has a cell for each change.
func serveChanges(changes []change, which int) *testsite.Site {
	body, files := cellStyle, map[string]string{}
	for _, c := range changes {
		body += fmt.Sprintf("<section>%s</section>\n", c.html)
		maps.Copy(files, c.files)
	}
	files["/"] = testsite.Page(body, "")
	for path, text := range files {
		files[path] = side(text, which)
	}
	return testsite.Serve(GinkgoTB(), testsite.Config{Files: files, Handlers: map[string]http.HandlerFunc{"/socket": listen(func(string) {})}})
}

// listen accepts a WebSocket, and hands on what the page sends.
func listen(heard func(string)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		for err == nil {
			var message []byte
			if _, message, err = conn.Read(r.Context()); err == nil {
				heard(string(message))
			}
		}
	}
}

// patience keeps a busy machine from cutting a drive short.
var patience = archive.Budgets{WallMs: 600_000}

func check(ctx context.Context, target string, opts ...gate.Option) *gate.Report {
	GinkgoHelper()
	return gatetest.Check(ctx, target, append([]gate.Option{gate.Driving(capture.Options{AllowPrivateNetwork: true, Budgets: patience}), gate.Passes(1)}, opts...)...)
}

// checkChanges gates the original against the copy, each on an origin of its own.
func checkChanges(ctx context.Context, changes []change, opts ...gate.Option) *gate.Report {
	GinkgoHelper()
	return check(ctx, serveChanges(changes, 0).URL, append(opts, gate.Against(serveChanges(changes, 1).URL))...)
}

// describeBroken gates one page, and has a spec for the residual of each change.
func describeBroken(text string, changes []change, opts ...gate.Option) bool {
	return Describe(text, Ordered, ContinueOnFailure, func() {
		var report *gate.Report
		BeforeAll(func(ctx SpecContext) { report = checkChanges(ctx, changes, opts...) })
		for _, c := range changes {
			It(c.name, func() { Expect(report).To(HaveResidual(c.kind, OnTarget(ContainSubstring(c.target)))) })
		}
	})
}
