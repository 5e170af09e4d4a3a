package cli

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestArchiveCommands runs the scenarios in testdata/archive. "exits N ARG..." runs clonegate and expects that code.
func TestArchiveCommands(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/archive",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				if code := Main(args[1:], ts.Stdout(), ts.Stderr()); strconv.Itoa(code) != args[0] {
					ts.Check(fmt.Errorf("exit code %d, want %s", code, args[0]))
				}
			},
		},
	})
}
