package cli

import (
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// runScenarios runs the scripts in dir. "exits N ARG..." runs clonegate and expects that code.
func runScenarios(t *testing.T, dir string) {
	t.Helper()
	exits := func(ts *testscript.TestScript, _ bool, args []string) {
		if code := strconv.Itoa(Main(args[1:], ts.Stdout(), ts.Stderr())); code != args[0] {
			ts.Fatalf("exit code %s, want %s", code, args[0])
		}
	}
	testscript.Run(t, testscript.Params{Dir: dir, Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits}})
}

func TestArchiveCommands(t *testing.T) { runScenarios(t, "testdata/archive") }
