package gatereport

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/evidence/landing"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/display"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

const (
	maxCausesShown    = 6
	maxFollowersShown = 3
	maxValueShown     = 90
	maxAddressShown   = 200
)

// Text writes a verdict for a person: what differs first, what follows from it, and then the coverage.
func Text(w io.Writer, r *gate.Report) error {
	var out strings.Builder
	terms := wording.Of(w)
	fmt.Fprintf(&out, "%s  %s\n", r.Verdict, Summary(r))
	fmt.Fprintf(&out, "  %-10s %s\n  %-10s %s\n", r.Sides.Live.Name, sideText(r.Sides.Live, false, terms), r.Sides.Replay.Name, sideText(r.Sides.Replay, r.Sides.Replay.Name == "replay", terms))
	for _, list := range fieldLists(r) {
		writeFields(&out, r, list.heading, list.fields)
	}
	if r.Perturbed != nil && len(r.Perturbed) == 0 {
		out.WriteString("\nPerturbation was measured, and none was found.\n")
	}
	if r.Omitted > 0 {
		fmt.Fprintf(&out, "\n%s more did not fit the report's lists.\n", display.Count(r.Omitted, "field"))
	}
	writeCoverage(&out, r)
	out.WriteString(display.Notes(gateNotes(r)))
	if r.Verdict == gate.Incomplete && len(r.SuggestedAllows) > 0 {
		out.WriteString(terms.Sprintf("\nIf this variation is expected, add this to clonegate.yaml with your reasons, and pass it with %v:\n\n%s", wording.Setting("config"), allowYAML(r.SuggestedAllows)))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func sideText(side gate.Side, fresh bool, terms wording.Terms) string {
	switch {
	case side.Archive != "":
		return display.Plain(side.Archive + ", an archive of " + side.URL)
	case fresh && terms.Setting == nil:
		return "a fresh capture, not kept"
	case fresh:
		return terms.Sprintf("a fresh capture, not kept (pass %v to keep it)", settings.Out)
	}
	return display.Plain(side.URL)
}

// Summary says in one line what a verdict rests on, and where a side landed if that is not where it was sent.
func Summary(r *gate.Report) string {
	return strings.Join(append([]string{findings(r)}, Landings(r)...), "; ")
}

// Landings has a clause for each side that did not simply show the address it was sent to, or one for both.
func Landings(r *gate.Report) (clauses []string) {
	live, replay := landedOn(r.Sides.Live), landedOn(r.Sides.Replay)
	if live != "" && live == replay {
		return []string{"both sides landed on " + live}
	}
	if live != "" {
		clauses = append(clauses, fmt.Sprintf("the %s side landed on %s", r.Sides.Live.Name, live))
	}
	if replay != "" {
		clauses = append(clauses, fmt.Sprintf("the %s side landed on %s", r.Sides.Replay.Name, replay))
	}
	return clauses
}

func landedOn(side gate.Side) string {
	address := display.Plain(display.Clip(side.Landed, maxAddressShown))
	obstacle := map[landing.Obstacle]string{landing.SignIn: "a sign-in page", landing.BotCheck: "a bot check", landing.SignedOut: "a signed-out page"}[landing.Obstacle(side.Obstacle)]
	if obstacle != "" && address != "" {
		return obstacle + " at " + address
	}
	return obstacle + address
}

func findings(r *gate.Report) string {
	switch {
	case r.Verdict == gate.Fail:
		return fmt.Sprintf("the %s differs in %s", r.Sides.Replay.Name, display.Count(len(r.Residual), "field"))
	case r.Verdict == gate.Pass:
		summary := fmt.Sprintf("no difference in %s at %s, over %d + %d passes",
			display.Count(r.Compared, "reading"), display.Count(len(r.Timeline), "checkpoint"), r.BaselinePasses.Live, r.BaselinePasses.Replay)
		if len(r.Allowed) > 0 {
			summary += ", except " + display.Count(len(r.Allowed), "allowed field")
		}
		return summary
	case r.Sides.Live.Obstacle != "" || r.Sides.Replay.Obstacle != "":
		return "the page asked for was never seen"
	case len(r.Unstable)+len(r.Unobserved) == 0:
		return "nothing could be compared"
	}
	return fmt.Sprintf("no difference was proven, but %d unstable and %d unobserved fields leave it open", len(r.Unstable), len(r.Unobserved))
}

func writeFields(out *strings.Builder, r *gate.Report, heading string, fields []gate.Field) {
	if len(fields) == 0 {
		return
	}
	fmt.Fprintf(out, "\n%s\n", heading)
	causes := groupByCause(fields)
	for _, group := range causes[:min(len(causes), maxCausesShown)] {
		fmt.Fprintf(out, "  %s\n", FieldSentence(r, group.cause))
		shown, hidden := 0, group.cause.Carried
		for _, f := range group.followers {
			if hidden += f.Carried; shown == maxFollowersShown {
				hidden++
				continue
			}
			shown++
			fmt.Fprintf(out, "    so %s\n", FieldSentence(r, f))
		}
		if hidden > 0 {
			fmt.Fprintf(out, "    and %d more that probably follow from it\n", hidden)
		}
	}
	if more := len(causes) - maxCausesShown; more > 0 {
		fmt.Fprintf(out, "  and %d more; the JSON and HTML reports list them\n", more)
	}
}

// FieldSentence puts one field in words: `#price` text at 0.3 s: live "10 EUR", replay "99 EUR".
func FieldSentence(r *gate.Report, f gate.Field) string {
	subject := fmt.Sprintf("`%s` %s at %s", display.Plain(shortTarget(f.Target)), display.Plain(fieldAspect(f)), display.Plain(f.Checkpoint))
	if f.Kind == gate.Pixels && f.Target == "viewport" {
		subject = "the screen at " + display.Plain(f.Checkpoint)
	}
	live, replay := sideNames(r, f)
	var parts []string
	switch {
	case f.Kind == gate.Pixels || f.Live == "" && f.Replay == "" && f.Passes == nil:
	case f.Side == "replay" && f.Passes != nil:
		parts = append(parts, replay+" gave "+variety(f.Passes.Replay))
	case f.Side != "" && f.Passes != nil:
		parts = append(parts, live+" gave "+variety(f.Passes.Live))
	default:
		a, b := contrast(f.Live, f.Replay)
		parts = append(parts, fmt.Sprintf("%s %s, %s %s", live, a, replay, b))
	}
	if f.Note != "" {
		parts = append(parts, display.Plain(f.Note))
	}
	if f.AllowedBy != nil {
		parts = append(parts, fmt.Sprintf("%s: %s", f.AllowedBy.Category, display.Plain(f.AllowedBy.Rationale)))
	}
	return subject + ": " + strings.Join(parts, "; ")
}

// shortTarget keeps the end of a long path, which says the most.
func shortTarget(target string) string {
	if steps := strings.Split(target, " > "); len(steps) > 3 && len(target) > 70 {
		target = "… > " + strings.Join(steps[len(steps)-2:], " > ")
	}
	return display.Clip(target, 160)
}

// offscreenWords say what a field with no property is, after its target.
var offscreenWords = map[gate.Kind]string{
	gate.Storage: "as stored", gate.Cookie: "cookie", gate.History: "of the history", gate.Head: "in the head", gate.Clipboard: "copied to the clipboard", gate.Browser: "through the browser",
}

func fieldAspect(f gate.Field) string {
	switch {
	case f.Kind == gate.DOM && f.Property == "":
		return "element"
	case f.Kind == gate.DOM && f.Target != "document" && !strings.HasPrefix(f.Property, ":"):
		return "attribute " + f.Property
	case f.Kind == gate.Listener:
		return strings.TrimSpace("listeners " + f.Property)
	case f.Kind == gate.Text && f.Property == "between checkpoints":
		return "text shown briefly before the checkpoint"
	case offscreenWords[f.Kind] != "" && f.Property == "":
		return offscreenWords[f.Kind]
	case f.Kind == gate.Header:
		return "response header " + f.Property
	case f.Kind == gate.Cookie, f.Kind == gate.Download, f.Kind == gate.Sound:
		return string(f.Kind) + " " + f.Property
	case f.Property != "":
		return strings.TrimPrefix(f.Property, ":")
	case f.Kind == gate.Network:
		return "request"
	case f.Kind == gate.Console:
		return "console error"
	}
	return string(f.Kind)
}

// contrast quotes two values. Long ones are cut to the part where they first differ.
func contrast(a, b string) (string, string) {
	first, second := []rune(a), []rune(b)
	shared := 0
	for shared < min(len(first), len(second)) && first[shared] == second[shared] {
		shared++
	}
	if skip := shared - maxValueShown/3; skip > 0 && max(len(first), len(second)) > maxValueShown {
		a, b = "…"+string(first[skip:]), "…"+string(second[skip:])
	}
	return quoted(a), quoted(b)
}

func quoted(value string) string {
	if value == "" {
		return "none"
	}
	return `"` + display.Plain(display.Clip(value, maxValueShown)) + `"`
}

func variety(values []string) string {
	other := slices.IndexFunc(values, func(v string) bool { return v != values[0] })
	a, b := contrast(values[0], values[max(other, 0)])
	return a + " and then " + b
}

func writeCoverage(out *strings.Builder, r *gate.Report) {
	out.WriteString("\nCoverage\n")
	for _, row := range CoverageRows(r.Coverage) {
		fmt.Fprintf(out, "  %-19s %3d%%\n", row.Name, row.Percent)
	}
	var reasons []string
	examples := map[string][]string{}
	for _, handler := range r.NotRun {
		if examples[handler.Reason] == nil {
			reasons = append(reasons, handler.Reason)
		}
		examples[handler.Reason] = append(examples[handler.Reason], handler.Type+" on "+display.Clip(handler.Target, 40))
	}
	for _, reason := range reasons {
		listed := examples[reason]
		if len(listed) > 3 {
			listed = append(listed[:3:3], fmt.Sprintf("%d more", len(listed)-3))
		}
		fmt.Fprintf(out, "    not run: %s (%s)\n", display.Plain(strings.Join(listed, ", ")), reason)
	}
	traffic := func(side gate.Side, t gate.Traffic) string {
		return fmt.Sprintf("%s %s to %s", side.Name, display.Count(t.Requests, "request"), display.Count(t.Origins, "origin"))
	}
	fmt.Fprintf(out, "  %-19s %s; %s\n", "network", traffic(r.Sides.Live, r.Network.Live), traffic(r.Sides.Replay, r.Network.Replay))
}

// CoverageRow is one dimension of coverage, under its name in JSON.
type CoverageRow struct {
	Name    string
	Percent int
}

// CoverageRows lists the dimensions in the order that reports show them.
func CoverageRows(c gate.Coverage) []CoverageRow {
	return []CoverageRow{
		{"scroll", c.Scroll}, {"motion_settled", c.MotionSettled}, {"stable_fields", c.StableFields},
		{"interaction", c.Interaction}, {"listener_execution", c.ListenerExecution},
	}
}

// allowYAML writes entries as the allow list of a clonegate.yaml.
func allowYAML(entries []gate.Allow) string {
	var out strings.Builder
	out.WriteString("allow:\n")
	for _, entry := range entries {
		if entry.Selector == "" {
			fmt.Fprintf(&out, "  - field: %s\n", strconv.Quote(entry.Field))
		} else {
			kinds := strings.Join(strings.Fields(fmt.Sprint(entry.Kinds)), ", ")
			fmt.Fprintf(&out, "  - selector: %s\n    kinds: %s\n", strconv.Quote(entry.Selector), kinds)
		}
		fmt.Fprintf(&out, "    category: %s\n    rationale: %s\n", entry.Category, strconv.Quote(entry.Rationale))
	}
	return out.String()
}

// CoverageLine gives every dimension of coverage on one line.
func CoverageLine(c gate.Coverage) string {
	var parts []string
	for _, row := range CoverageRows(c) {
		parts = append(parts, fmt.Sprintf("%s %d%%", row.Name, row.Percent))
	}
	return strings.Join(parts, ", ")
}
