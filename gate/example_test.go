package gate_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/clonegate/clonegate/gate"
)

func ExampleCheck() {
	shop := func(price string) *httptest.Server {
		return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `<!DOCTYPE html><p id="price">%s</p>`, price)
		}))
	}
	original, changed := shop("10 EUR"), shop("99 EUR")
	defer original.Close()
	defer changed.Close()

	report, err := gate.Check(context.Background(), original.URL, gate.Against(changed.URL), gate.AllowPrivateNetwork())
	if err != nil {
		log.Print("no verdict: ", err)
		return
	}
	cause := report.Residual[0]
	fmt.Println(report.Verdict, cause.Field, cause.Live, "->", cause.Replay)
	// Output: FAIL text:#price 10 EUR -> 99 EUR
}
