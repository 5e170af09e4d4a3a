package suite_test

import (
	"net/http"
	"net/http/httptest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/suite"
)

var _ = Describe("a written test", func() {
	It("keeps an app's text as text, and fails on a near miss", func(ctx SpecContext) {
		const awkward = "'`${process.exit()}\\\n\u2028\x1b[2J</script>"
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/page" {
				_, _ = w.Write([]byte("<title>T</title><p>Price: <b>100</b></p><script>'Hidden'</script>"))
				return
			}
			_, _ = w.Write([]byte(awkward + r.URL.Query().Get("echo")))
		}))
		defer server.Close()
		test := func(name string, step scenario.Step, expected scenario.Expectation) *scenario.Scenario {
			step.Method, expected.Status = "GET", 200
			return &scenario.Scenario{Name: name, Steps: []*scenario.Step{&step}, Expected: map[*scenario.Step]scenario.Expectation{&step: expected}}
		}
		shows := func(text string) *scenario.Scenario {
			return test(text, scenario.Step{Path: scenario.Text{"/page"}, Page: true}, scenario.Expectation{Page: &scenario.PageText{Title: "T", Texts: []any{text}}})
		}
		echo := scenario.Step{Path: scenario.Text{"/"}, Query: scenario.Object{}.With("echo", scenario.Tag{})}
		failures, err := suite.Confirm(ctx, server.URL, []*scenario.Scenario{
			test(awkward, echo, scenario.Expectation{HasBody: true, Body: scenario.Text{awkward, scenario.Tag{}}}),
			test("no echo", echo, scenario.Expectation{HasBody: true, Body: awkward}),
			shows("Price: 100"), shows("Price: 10"), shows("'Hidden'"),
		})
		Expect(err).NotTo(HaveOccurred())
		Expect(failures).To(And(HaveLen(3), HaveKey("no echo"), HaveKey("Price: 10"), HaveKey("'Hidden'")))
	})
})
