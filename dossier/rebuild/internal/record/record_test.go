package record_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/record"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
)

type server struct{ *httptest.Server }

func (s server) Address() string           { return s.URL }
func (server) Start(context.Context) error { return nil }

var _ = It("Record fills the app again after a request that deletes everything", func(ctx SpecContext) {
	var count atomic.Int32
	app := server{httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			count.Add(1)
		} else {
			fmt.Fprint(w, count.Swap(0))
		}
	}))}
	defer app.Close()
	of := func(method string) *scenario.Scenario {
		return &scenario.Scenario{Filler: method == "POST", Steps: []*scenario.Step{{Method: method, Path: scenario.Text{"/notes"}}}}
	}
	tests := []*scenario.Scenario{of("POST"), of("DELETE"), of("DELETE"), of("DELETE")}
	Expect(record.Record(ctx, app, tests)).To(Succeed())
	for _, test := range tests[1:] {
		Expect(test.Runs[2].Responses[test.Steps[0]].Body).NotTo(Equal("0"))
	}
})
