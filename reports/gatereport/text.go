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
	maxCausesInFull = 5
	maxCausesListed = 15
	maxFieldsShown  = 6
	maxAddressShown = 200
)

// Text writes a verdict for a person: its causes, what it leaves open, and then the coverage.
func Text(w io.Writer, r *gate.Report) error {
	var out strings.Builder
	terms := wording.Of(w)
	fmt.Fprintf(&out, "%s  %s\n", r.Verdict, Summary(r))
	sides := sideTexts(r, terms)
	fmt.Fprintf(&out, "  %-10s %s\n  %-10s %s\n", display.Plain(r.Sides.Live.Name), sides.Live, display.Plain(r.Sides.Replay.Name), sides.Replay)
	writeCauses(&out, r)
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

func writeCauses(out *strings.Builder, r *gate.Report) {
	causes := Causes(r)
	for i, c := range causes[:min(len(causes), maxCausesListed)] {
		if i <= maxCausesInFull {
			out.WriteString("\n")
		}
		if i < maxCausesInFull {
			out.WriteString(CauseText(r, i+1, c))
		} else {
			fmt.Fprintf(out, "%d. %s\n", i+1, causeLine(c))
		}
	}
	if more := len(causes) - maxCausesListed; more > 0 {
		fmt.Fprintf(out, "and %d more; the JSON and HTML reports list them\n", more)
	}
	if r.Accept != "" && len(causes) > 1 {
		fmt.Fprintf(out, "\nIf all of them are meant: %s --all\n", display.Plain(r.Accept))
	}
}

func sideTexts(r *gate.Report, terms wording.Terms) gate.Both[string] {
	return gate.Both[string]{Live: sideText(r.Sides.Live, false, terms), Replay: sideText(r.Sides.Replay, r.Sides.Replay.Name == "replay", terms)}
}

func sideText(side gate.Side, fresh bool, terms wording.Terms) string {
	switch {
	case side.Archive != "":
		return display.Plain(side.Archive + ", an archive of " + side.URL)
	case fresh && terms.Setting == nil:
		return "a fresh capture, not kept"
	case fresh:
		return terms.Sprintf("a fresh capture, not kept (pass %v to keep it)", settings.Out)
	case side.DevServer != "":
		return display.Plain(side.URL + ", a dev server (" + side.DevServer + ")")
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
		return fmt.Sprintf("the %s differs: %s", display.Plain(r.Sides.Replay.Name), display.Count(len(Causes(r)), "cause"))
	case r.Verdict == gate.Pass && r.Compared == 0 && len(skipped(r)) > 0:
		return "no difference in what the journeys are served, so " + display.Count(len(skipped(r)), "journey") + " could be skipped"
	case r.Verdict == gate.Pass:
		return passFindings(r)
	case r.Sides.Live.Obstacle != "" || r.Sides.Replay.Obstacle != "":
		return "the page asked for was never seen"
	case len(r.Unstable)+len(r.Unobserved) == 0:
		return "nothing could be compared"
	}
	return fmt.Sprintf("no difference was proven, but %d unstable and %d unobserved fields leave it open", len(r.Unstable), len(r.Unobserved))
}

func passFindings(r *gate.Report) string {
	summary := fmt.Sprintf("no difference in %s at %s, over %d + %d passes",
		display.Count(r.Compared, "reading"), display.Count(len(r.Timeline), "checkpoint"), r.BaselinePasses.Live, r.BaselinePasses.Replay)
	if len(r.Allowed) > 0 {
		summary += ", except " + display.Count(len(r.Allowed), "allowed field")
	}
	if !slices.Contains(r.NothingFound, "code") {
		summary += fmt.Sprintf("; %d%% of the app's script ran", r.Coverage.Code)
	}
	return summary
}

// writeFields lists fields that have no cause, the first few in full.
func writeFields(out *strings.Builder, r *gate.Report, heading string, fields []gate.Field) {
	if len(fields) == 0 {
		return
	}
	fmt.Fprintf(out, "\n%s\n", heading)
	shown := leadersFirst(fields)[:min(len(fields), maxFieldsShown)]
	for _, f := range shown {
		fmt.Fprintf(out, "  %s\n", FieldSentence(r, f))
	}
	if more := len(fields) - len(shown); more > 0 {
		fmt.Fprintf(out, "  and %d more; the JSON and HTML reports list them\n", more)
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
