package output

import (
	"fmt"
	"io"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/reports/gatereport"
)

// Demo is the outcome of the demo's two gates.
type Demo struct {
	Faithful *gate.Report `json:"faithful"`
	Broken   *gate.Report `json:"broken"`
	// Change says how the broken copy was made.
	Change string `json:"change"`
}

// DemoText shows both gates, each after a line on what it compared.
func DemoText(w io.Writer, d Demo) error {
	fmt.Fprint(w, "1. A page with motion, against its own archive, replayed offline\n\n")
	if err := gatereport.Text(w, d.Faithful); err != nil {
		return err
	}
	fmt.Fprintf(w, "\n\n2. The same page, against a copy with one change: %s\n\n", d.Change)
	if err := gatereport.Text(w, d.Broken); err != nil {
		return err
	}
	_, err := fmt.Fprint(w, "\nNow try a page of your own: clonegate gate URL --html report.html\n")
	return err
}
