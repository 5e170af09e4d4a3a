package gatetest_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/onsi/ginkgo/v2"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/gatetest"
)

func startShop() (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html><h1>Lamps</h1>") }))
	ginkgo.DeferCleanup(server.Close)
	return server.URL
}

var shopPages = gatetest.Table{
	Site:      startShop,
	Reference: startShop,
	Pages:     gatetest.Paths("/cart"),
	Viewports: []gatetest.Viewport{gatetest.Phone, gatetest.Desktop},
	Options:   []gate.Option{gate.AllowPrivateNetwork(), gate.Passes(1)},
}

// The package's call of gatetest.RunSpecs runs these specs.
var _ = gatetest.DescribePages("the shop", shopPages)

// There is a spec for each page in each viewport, such as "the shop /cart at 390x844".
func ExampleDescribePages() {
	fmt.Println(shopPages.Pages[0].Path, shopPages.Viewports)
	// Output: /cart [390x844 1280x720]
}
