package scenario_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
)

func TestScenario(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "scenario")
}

var _ = Describe("a run", func() {
	get := func(ctx SpecContext, handler http.HandlerFunc) scenario.Response {
		server := httptest.NewServer(handler)
		defer server.Close()
		return scenario.NewRun(server.URL).Send(ctx, &scenario.Step{Method: "GET", Path: scenario.Text{"/old"}})
	}

	It("records a redirect and does not follow it", func(ctx SpecContext) {
		response := get(ctx, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/old" {
				http.Redirect(w, r, "http://"+r.Host+"/new", http.StatusFound)
			}
		})
		Expect(response.Status).To(Equal(http.StatusFound))
		Expect(response.Header("location")).To(Equal("/new"))
	})

	It("does not take a redirect to the login for acceptance", func(ctx SpecContext) {
		for location, accepted := range map[string]bool{"/books/7": true, "/login": false} {
			Expect(get(ctx, http.RedirectHandler(location, http.StatusFound).ServeHTTP).Accepted()).To(Equal(accepted))
		}
	})

	It("takes a body over the limit for no answer", func(ctx SpecContext) {
		response := get(ctx, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 16<<20+1)) })
		Expect(response.Err).To(MatchError(ContainSubstring("16 MiB")))
	})
})
