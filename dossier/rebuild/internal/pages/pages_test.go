package pages_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/derive"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/inputs"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/pages"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/record"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/suite"
	"github.com/clonegate/clonegate/internal/testsite"
)

func TestPages(t *testing.T) {
	testsite.Slow(t)
	RegisterFailHandler(Fail)
	RunSpecs(t, "pages")
}

var _ = Describe("a page behind a login", func() {
	It("is reached with a storage state, and its texts are told apart", func(ctx SpecContext) {
		var visits atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if cookie, err := r.Cookie("session"); err != nil || cookie.Value != "made-up-4711" {
				http.Redirect(w, r, "/login", http.StatusFound)
				return
			}
			w.Header().Set("Content-Type", "text/html")
			fmt.Fprintf(w, `<h1>Account</h1><p>Plan: free</p><p>Visit %d</p><script>document.write("<p>Late</p>")</script>`, visits.Add(1))
		}))
		defer server.Close()
		dir := GinkgoT().TempDir()
		state := `{"cookies": [{"name": "session", "value": "made-up-4711", "domain": "localhost", "path": "/"}], "origins": []}`
		Expect(os.WriteFile(filepath.Join(dir, "state.json"), []byte("\uFEFF"+state), 0o600)).To(Succeed())
		login, err := pages.ReadLogin(filepath.Join(dir, "state.json"))
		Expect(err).NotTo(HaveOccurred())

		route := &derive.Route{Route: dossier.Route{Method: "GET", Path: "/account", Kind: dossier.KindPage}, Inputs: &inputs.Route{}}
		found := pages.Find(ctx, server.URL, []*derive.Route{route}, nil, login)
		Expect(found).To(HaveExactElements(HaveField("Shown", false), HaveField("LoggedIn", true)))
		page := found[1]
		Expect(page.Capture(ctx, server.URL, dir, "archive")).To(Succeed())
		Expect(page.Scripted).To(ContainElement("Late"))

		facts := record.Facts{
			Now: time.Now(), InSource: func(text string) bool { return text == "Account" },
			Withheld: func(string) bool { return false }, Unpinned: func(string) bool { return false },
		}
		tests := []*scenario.Scenario{found[0].Test, page.Test}
		for _, p := range found {
			p.Test.Runs = append(p.Test.Runs, scenario.Play(ctx, server.URL, p.Test.Steps, false))
			record.Expect(tests, facts)
		}
		page.Classify(facts)
		Expect(page.Texts).To(HaveExactElements(HaveField("Dynamic", false), HaveField("Dynamic", false), HaveField("Dynamic", true)))
		Expect(page.DynamicElements()).To(Equal([]string{"body > p:nth-of-type(2)"}))
		page.Reclassify([]int{0, 1})
		Expect(page.Texts).To(HaveExactElements(HaveField("Dynamic", false), HaveField("Dynamic", true), HaveField("Dynamic", true)))

		page.Expect()
		Expect(suite.Steps(page.Test)).To(And(ContainSubstring(`toShow(['Account', /Visit[\d.]+/])`), Not(ContainSubstring("made-up-4711"))))
		Expect(suite.Confirm(ctx, server.URL, tests)).To(BeEmpty())
	})
})
