package rebuild

import (
	"cmp"
	"context"
	"io"

	"github.com/clonegate/clonegate/dossier/internal/source"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/guard"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/vitest"
)

// What AfterTool finds.
type (
	// Checkup lists the broken locks, or else the visible tests' outcome.
	Checkup = guard.Checkup
	// Breach is a locked file that is no longer as it was generated.
	Breach = guard.Breach
	// TestReport is the outcome of a run of a package's tests.
	TestReport = vitest.Report
)

// HookBlock is the exit code with which a hook stops the agent.
const HookBlock = guard.Block

// BeforeTool is a package's PreToolUse hook. It returns the reason to block the tool call in input, or nil.
func BeforeTool(dir string, input io.Reader, environ []string) error {
	return guard.Before(dir, input, environ)
}

// AfterTool is a package's PostToolUse hook: it checks the locks, and runs the visible tests.
func AfterTool(ctx context.Context, dir string) (Checkup, error) { return guard.After(ctx, dir) }

// SealedDir returns the folder that Seal makes for a package.
func SealedDir(dir string) string {
	root, _ := source.Locate(dir)
	return guard.SealedDir(cmp.Or(root, dir))
}

// Seal moves a package's held-out tests to a folder beside it, and returns that folder.
func Seal(dir string) (string, error) { return guard.Seal(dir) }
