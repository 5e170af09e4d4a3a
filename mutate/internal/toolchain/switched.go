package toolchain

import (
	_ "embed" // for the source of package switches
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

//go:embed switches/switches.go
var switchesSource []byte

// switchesDir exists only in the overlay.
const switchesDir = "mutate_switches"

// SwitchPackage returns the import path that package switches has in a view made by WithSwitches.
func (m *Module) SwitchPackage() string { return m.modules[0].path + "/" + switchesDir }

// WithSwitches is With for files that import SwitchPackage.
func (m *Module) WithSwitches(files map[string][]byte) (*View, error) {
	all := map[string][]byte{m.Rel(filepath.Join(m.modules[0].dir, switchesDir, "switches.go")): switchesSource}
	maps.Copy(all, files)
	view, err := m.With(all)
	if err == nil {
		view.switches = true
	}
	return view, err
}

// Setting is what the switches of a binary do in a run. The zero value runs the original code.
type Setting struct {
	// Active is the mutant to turn on.
	Active int
	// TraceBelow makes the run note which of the mutants below that number it reaches, and count its loops.
	TraceBelow int
	// LoopLimit cuts the run short after so many turns of the loops in files with switches.
	LoopLimit int
}

// Trace is what a run under Setting.TraceBelow noted.
type Trace struct {
	Reached []int
	Loops   int // at least half of the true count
}

// Set returns the same binary with its switches set.
func (b *Binary) Set(setting Setting) *Binary { return &Binary{b.suite, b.view, b.path, setting} }

func (b *Binary) controlFile() string { return b.path + ".switches" }

func (b *Binary) switchLinkFlag() string {
	return fmt.Sprintf(`-X "%s.control=%s"`, b.view.module.SwitchPackage(), b.controlFile())
}

func (b *Binary) setSwitches(cmd *exec.Cmd) error {
	if !b.view.switches {
		return nil
	}
	cmd.Env = append(cmd.Env, "MUTATE_SWITCHES="+b.controlFile())
	_ = os.Remove(b.controlFile() + ".trace")
	return os.WriteFile(b.controlFile(), fmt.Appendln(nil, b.setting.Active, b.setting.TraceBelow, b.setting.LoopLimit), 0o600)
}

func (b *Binary) readTrace(outcome *Outcome) {
	trace, _ := os.ReadFile(b.controlFile() + ".trace")
	for line := range strings.Lines(string(trace)) {
		event, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch number, _ := strconv.Atoi(text); event {
		case "reached":
			outcome.Reached = append(outcome.Reached, number)
		case "loops":
			outcome.Loops = max(outcome.Loops, number)
		case "runaway":
			outcome.CutShort = fmt.Sprintf("was still running after %d turns of its loops", number)
		}
	}
}
