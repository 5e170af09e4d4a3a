package output

import (
	"fmt"
	"io"

	"github.com/clonegate/clonegate/fixtures"
)

// Fixtures writes where the fixture sites are being served, and a command to try on them.
func Fixtures(w io.Writer, sites *fixtures.Sites) error {
	_, err := fmt.Fprintf(w, `motion        %[1]s
capability    %[2]s
cross-origin  %[3]s

Each site describes itself in manifest.json. In another terminal, try:
  clonegate gate %[1]s --allow-private-network

Serving until Ctrl-C.
`, sites.Motion, sites.Capability, sites.CrossOrigin)
	return err
}
