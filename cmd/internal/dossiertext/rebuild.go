package dossiertext

import (
	"fmt"
	"io"
	"strings"

	"github.com/clonegate/clonegate/dossier/rebuild"
	"github.com/clonegate/clonegate/internal/sys/display"
)

// rebuildListLimit is how many entries of a list are printed. --json has them all.
const rebuildListLimit = 12

// Rebuild writes what generate_spec made, and what needs a person's attention.
func Rebuild(w io.Writer, r *rebuild.Result) error {
	var out strings.Builder
	fmt.Fprintf(&out, "Wrote %s\n", display.Plain(r.OutputDir))
	fmt.Fprintf(&out, "  %s, %s, %s", display.Count(r.Contracts, "contract"), display.Count(r.VisibleTests, "visible test"), display.Count(r.HeldOutTests, "held-out test"))
	if r.CapturedPages > 0 {
		fmt.Fprintf(&out, ", %s", display.Count(r.CapturedPages, "captured page"))
	}
	if out.WriteString("\n"); r.MutationsChecked > 0 {
		fmt.Fprintf(&out, "  %d of %s killed (%d%%), in %.1f s\n", r.MutationsKilled, display.Count(r.MutationsChecked, "reached mutant"),
			100*r.MutationsKilled/r.MutationsChecked, r.MutationSeconds)
	}
	if r.VisionSeconds > 0 {
		fmt.Fprintf(&out, "  the vision model added %.1f s\n", r.VisionSeconds)
	}
	rebuildList(&out, "Mutants that no test noticed; a rebuild could differ here:", r.Survivors, func(m rebuild.Mutant) string {
		line := fmt.Sprintf("%s:%d  %s: %s -> %s", m.File, m.Line, m.Kind, display.Clip(m.Code, 50), display.Clip(m.Becomes, 50))
		if m.Outcome != "survived" {
			line += " (" + m.Outcome + ")"
		}
		return line
	})
	rebuildList(&out, "Weak tests, which killed no mutant and do not count:", r.WeakTests, rebuildTest)
	rebuildList(&out, "Unrunnable tests, which fail on the original and do not count:", r.UnrunnableTests, rebuildTest)
	if r.VisibleTests > 0 { // Otherwise the warning says it all.
		rebuildList(&out, "Unproven, which rules out a PASS:", r.Unproven, rebuildGap)
		rebuildList(&out, "Routes without a test:", r.UntestedRoutes, rebuildGap)
		rebuildList(&out, "Pages without an archive:", r.SkippedPages, rebuildGap)
	}
	rebuildList(&out, "Worth a look:", r.Gaps, rebuildGap)
	rebuildList(&out, "Pages classified without the vision model:", r.PageVisionFallbacks, rebuildGap)
	if r.Warning != "" {
		fmt.Fprintf(&out, "\nWarning: %s\n", rebuildParagraph(r.Warning))
	}
	if r.VisibleTests > 0 {
		out.WriteString("\nNext: follow the hand-off steps in its kickoff-prompt.txt.\n")
	} else {
		out.WriteString("\nNext: mend that, remove the folder, and generate it again.\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// Verification writes the judgement of a rebuild.
func Verification(w io.Writer, v *rebuild.Verification) error {
	var out strings.Builder
	fmt.Fprintf(&out, "%s  %d of %d visible tests, %d of %d held-out tests, %s gated, %s\n", v.Verdict,
		v.Visible.Passed, v.Visible.Passed+len(v.Visible.Failed), v.HeldOut.Passed, v.HeldOut.Passed+len(v.HeldOut.Failed),
		display.Count(len(v.Pages), "page"), display.Count(v.HookRuns, "hook run"))
	for _, reasons := range [][]string{v.Failed, v.Unproven} {
		for _, reason := range reasons {
			fmt.Fprintf(&out, "  %s\n", rebuildParagraph(reason))
		}
	}
	if !v.Sealed {
		out.WriteString("  The package was not sealed, so the held-out tests and the list of locks were within the agent's reach.\n")
	}
	rebuildList(&out, "Visible tests that fail:", v.Visible.Failed, rebuildTest)
	rebuildList(&out, "Held-out tests that fail:", v.HeldOut.Failed, rebuildTest)
	for _, page := range v.Pages {
		rebuildList(&out, "Page "+display.Plain(page.Path)+" is "+string(page.Verdict)+":", page.Findings, func(finding string) string { return finding })
	}
	rebuildList(&out, "Not judged, because they have no test:", v.UntestedRoutes, func(gap rebuild.Gap) string { return gap.Route })
	_, err := io.WriteString(w, out.String())
	return err
}

// Comparison writes how a rebuild differs from the original.
func Comparison(w io.Writer, c *rebuild.Comparison) error {
	var out strings.Builder
	fmt.Fprintf(&out, "%s  %s in %s\n", c.Verdict, display.Count(len(c.Residual), "difference"), display.Count(c.Sequences, "sequence"))
	for _, d := range c.Residual {
		heading := fmt.Sprintf("%s: %s is %s in the original, and %s in the rebuild, after:", d.Route, d.Field, d.Live, d.Replay)
		rebuildList(&out, display.Plain(heading), d.Requests, func(request string) string { return display.Clip(request, 200) })
	}
	rebuildList(&out, "Unproven, which rules out a PASS:", c.Unproven, rebuildGap)
	_, err := io.WriteString(w, out.String())
	return err
}

func rebuildList[T any](out *strings.Builder, heading string, items []T, line func(T) string) {
	if len(items) == 0 {
		return
	}
	fmt.Fprintf(out, "\n%s\n", heading)
	for _, item := range items[:min(len(items), rebuildListLimit)] {
		fmt.Fprintf(out, "  %s\n", display.Clip(display.Plain(line(item)), 520))
	}
	if more := len(items) - rebuildListLimit; more > 0 {
		fmt.Fprintf(out, "  and %d more (see --json)\n", more)
	}
}

func rebuildTest(test rebuild.Test) string {
	if test.Message == "" {
		return test.Name
	}
	return test.Name + ": " + strings.TrimPrefix(test.Message, "AssertionError: ")
}

func rebuildGap(gap rebuild.Gap) string { return strings.TrimPrefix(gap.Route+": "+gap.Reason, ": ") }

func rebuildParagraph(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = display.Plain(line)
	}
	return strings.Join(lines, "\n    ")
}
