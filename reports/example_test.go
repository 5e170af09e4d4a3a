package reports_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/reports"
)

func ExampleGateText() {
	price := gate.Field{Field: "text:#price", Kind: gate.Text, Target: "#price", Checkpoint: "load", Live: "10 EUR", Replay: "99 EUR"}
	var text strings.Builder
	if err := reports.GateText(&text, &gate.Report{Verdict: gate.Fail, Residual: []gate.Field{price}}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Fields(text.String())[0], strings.Contains(text.String(), "99 EUR"))
	// Output: FAIL true
}
