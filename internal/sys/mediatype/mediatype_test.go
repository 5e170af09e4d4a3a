package mediatype_test

import (
	"fmt"

	"github.com/clonegate/clonegate/internal/sys/mediatype"
)

func ExampleOf() {
	for _, name := range []string{"app.mjs", "LOGO.SVG", "notes"} {
		fmt.Println(mediatype.Of(name), mediatype.IsText(mediatype.Of(name)))
	}
	// Output:
	// text/javascript; charset=utf-8 true
	// image/svg+xml true
	// application/octet-stream false
}
