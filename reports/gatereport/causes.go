package gatereport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/judge"
	"github.com/clonegate/clonegate/internal/sys/display"
)

const (
	maxSummaryShown = 500
	maxStepsShown   = 8
	maxCodeShown    = 140
	maxPagesShown   = 3
)

// Causes returns a report's causes, and then one without an id for each group of residuals that none of them explains.
func Causes(r *gate.Report) []gate.Cause {
	causes, explained := slices.Clone(r.Causes), map[string]bool{}
	for _, c := range causes {
		for _, name := range c.Fields {
			explained[name] = true
		}
	}
	rest := slices.DeleteFunc(leadersFirst(r.Residual), func(f gate.Field) bool { return explained[f.Field] })
	for _, group := range judge.Group(rest, nil) {
		c := judge.NewCause(judge.LeadOf(group), group)
		c.ID = ""
		causes = append(causes, c)
	}
	return causes
}

// FieldsOf returns the fields that differ because of a cause, each once, its lead first.
func FieldsOf(r *gate.Report, c gate.Cause) []gate.Field {
	fields, wanted := []gate.Field{c.Lead}, map[string]bool{}
	for _, name := range c.Fields {
		wanted[name] = name != c.Lead.Field
	}
	// A report that was read from JSON has only the names.
	for _, f := range slices.Concat(c.Differences, r.Residual) {
		if wanted[f.Field] {
			fields, wanted[f.Field] = append(fields, f), false
		}
	}
	return fields
}

// CauseText gives all that is needed to act on the cause with this number. A page's text starts none of its lines.
func CauseText(r *gate.Report, number int, c gate.Cause) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%d. %s\n", number, summaryOf(c))
	row := func(label, text string) {
		if text != "" {
			fmt.Fprintf(&out, "   %-7s %s\n", label, display.Plain(text))
		}
	}
	row("steps", strings.Join(shortSteps(r, c), " → "))
	if s := c.Source; s != nil {
		row("source", placeOf(s)+", "+certainty(s))
		if line := strings.TrimSpace(s.Excerpt); line != "" {
			row("", "| "+display.Clip(line, maxCodeShown))
		}
		row("change", changeOf(s, inBackticks))
	}
	row("note", noteOf(c))
	row("hints", display.Clip(c.Hints, maxSummaryShown))
	row("also", extentOf(c))
	if command := acceptCommand(r, c); command != "" {
		row("accept", command)
	} else {
		row("id", c.ID)
	}
	return out.String()
}

func summaryOf(c gate.Cause) string { return display.Plain(display.Clip(c.Summary, maxSummaryShown)) }

// causeLine is a cause on one line.
func causeLine(c gate.Cause) string {
	var details []string
	if c.Source != nil {
		details = append(details, placeOf(c.Source), proofOf(c.Source))
	}
	if c.ID != "" {
		details = append(details, "id "+c.ID)
	}
	if len(details) == 0 {
		return summaryOf(c)
	}
	return summaryOf(c) + " (" + display.Plain(strings.Join(details, ", ")) + ")"
}

// stepsOf starts with the load. A cause that was not traced has only the checkpoint at which it showed.
func stepsOf(r *gate.Report, c gate.Cause) []string {
	page := c.Lead.Page
	if at := slices.IndexFunc(r.Journeys, func(j gate.Journey) bool { return j.Name == c.Lead.Journey }); at >= 0 {
		page = r.Journeys[at].Page
	}
	steps := []string{"open " + cmp.Or(page, "the page")}
	if c.ID == "" && c.Lead.Checkpoint != "" {
		return append(steps, "look at "+c.Lead.Checkpoint)
	}
	return append(steps, c.Steps...)
}

// shortSteps leaves out the middle of a long journey.
func shortSteps(r *gate.Report, c gate.Cause) (steps []string) {
	for _, step := range stepsOf(r, c) {
		steps = append(steps, display.Clip(step, maxCodeShown))
	}
	if more := len(steps) - maxStepsShown; more > 1 {
		return slices.Replace(steps, maxStepsShown/2, maxStepsShown/2+more, fmt.Sprintf("(%d more)", more))
	}
	return steps
}

func placeOf(s *gate.Source) string {
	return fmt.Sprintf("%s:%d", display.Clip(s.File, maxAddressShown), s.Line)
}

func proofOf(s *gate.Source) string {
	if s.Proven {
		return "proven"
	}
	return "suspected"
}

func groundsOf(s *gate.Source) string {
	if s.Proven {
		return "the difference goes when this change is undone"
	}
	return "it changed, but was not shown to be the cause"
}

func certainty(s *gate.Source) string { return proofOf(s) + ": " + groundsOf(s) }

func inBackticks(code string) string { return "`" + code + "`" }

func changeOf(s *gate.Source, quote func(string) string) string {
	code := func(text string) string {
		return quote(display.Clip(strings.Join(strings.Fields(text), " "), maxCodeShown/2))
	}
	switch {
	case s.From == s.To:
		return ""
	case s.From == "":
		return code(s.To) + " was added"
	case s.To == "":
		return code(s.From) + " was removed"
	}
	return code(s.From) + " became " + code(s.To)
}

// noteOf leaves out the note on pixels, which the summary has.
func noteOf(c gate.Cause) string {
	if c.Lead.Kind == gate.Pixels {
		return ""
	}
	return display.Clip(c.Lead.Note, maxSummaryShown)
}

// extentOf says what else a cause touches.
func extentOf(c gate.Cause) string {
	var parts []string
	if len(c.Fields) > 1 {
		parts = append(parts, display.Count(len(c.Fields)-1, "more field"))
	}
	if len(c.Pages) > 1 {
		parts = append(parts, fmt.Sprintf("%d pages: %s", len(c.Pages), firstFew(c.Pages, maxPagesShown)))
	}
	return strings.Join(parts, "; ")
}

func firstFew(items []string, limit int) string {
	var shown []string
	for _, item := range items[:min(len(items), limit)] {
		shown = append(shown, display.Clip(item, 80))
	}
	if more := len(items) - limit; more > 0 {
		shown = append(shown, fmt.Sprintf("%d more", more))
	}
	return strings.Join(shown, ", ")
}

func acceptCommand(r *gate.Report, c gate.Cause) string {
	if r.Accept == "" || c.ID == "" {
		return ""
	}
	return r.Accept + " --cause " + c.ID
}
