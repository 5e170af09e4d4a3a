package output

import (
	"fmt"
	"io"

	"github.com/clonegate/clonegate/baseline"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/sys/display"
	"github.com/clonegate/clonegate/reports/gatereport"
)

// Demo is the outcome of the demo's recording and two checks.
type Demo struct {
	Recording *baseline.Recording `json:"recording"`
	Rebuilt   *gate.Report        `json:"rebuilt"`
	Broken    *gate.Report        `json:"broken"`
}

// DemoText shows each in short, after a line on what was done.
func DemoText(w io.Writer, d Demo) error {
	text := fmt.Sprintf("Record a shop's basket, with no test written:\n\n%s of %s, which run %d%% of its script\n",
		display.Count(d.Recording.Journeys, "journey"), display.Count(d.Recording.Steps, "step"), d.Recording.Coverage.Code)
	check := func(what string, r *gate.Report) {
		text += fmt.Sprintf("\nCheck %s:\n\n%s  %s\n", what, r.Verdict, gatereport.Summary(r))
		for i, cause := range r.Causes {
			text += "\n" + gatereport.CauseText(r, i+1, cause)
		}
	}
	check("a rebuild with other class names, another variable and a new wrapper", d.Rebuilt)
	check("that rebuild with one wrong token", d.Broken)
	_, err := io.WriteString(w, text+"\nNow try an app of your own: in its folder, run `clonegate init`.\n")
	return err
}
