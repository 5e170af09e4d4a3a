package reports

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/clonegate/clonegate/extract"
)

// unrepresentedLimit is how many entries of one kind the text shows. JSON has them all.
const unrepresentedLimit = 10

var unrepresentedKinds = []struct{ Kind, Heading string }{
	{"moved", "Moved, and not explained"},
	{"dropped", "Dropped by a cap"},
	{"declared", "Declared, and never seen to run"},
}

// ExtractText writes a behaviour graph for a terminal: a table of its effects, then what it does not explain.
func ExtractText(w io.Writer, graph *extract.Graph) error {
	var out strings.Builder
	fmt.Fprintf(&out, "%s on %s\n", count(len(graph.Nodes), "effect"), plain(graph.URL))
	if len(graph.Nodes) > 0 {
		writeEffects(&out, graph)
	}
	observed := graph.Observed
	fmt.Fprintf(&out, "\nAlso observed: %s, %s and %s, which --json lists.\n",
		count(len(observed.Shaders), "shader"), count(len(observed.CanvasContexts), "canvas context"), count(len(observed.Listeners), "listener"))
	for _, group := range unrepresentedKinds {
		var lines []string
		for _, entry := range graph.Unrepresented {
			if entry.Kind == group.Kind {
				lines = append(lines, unrepresentedLine(graph.URL, entry))
			}
		}
		writeExtractList(&out, group.Heading, lines)
	}
	var aborted []string
	for _, miss := range graph.Aborted {
		aborted = append(aborted, clip(miss.Method+" "+miss.URL, 160))
	}
	writeExtractList(&out, "Not in the archive, so their effects are missing", aborted)
	writeExtractList(&out, "Warnings", graph.Warnings)
	_, err := io.WriteString(w, out.String())
	return err
}

func writeEffects(out *strings.Builder, graph *extract.Graph) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nMECHANISM\tTARGET\tNAME\tTRIGGER\tTIMING\tEASING\tSOURCE")
	var notes []string
	noted := map[string]bool{}
	for _, node := range graph.Nodes {
		cells := []string{
			string(node.Mechanism), clipStart(effectTarget(node), 36), clip(node.Name, 20), node.Trigger,
			effectTiming(node), clip(cmp.Or(node.EasingName, node.Easing), 30), clipStart(sitePlace(graph.URL, node.Site), 44),
		}
		for i, cell := range cells {
			cells[i] = cmp.Or(plain(cell), "-")
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
		if node.Note != "" && !noted[node.Note] {
			noted[node.Note] = true
			notes = append(notes, clipStart(effectTarget(node), 36)+": "+clip(node.Note, 240))
		}
		noted["measured"] = noted["measured"] || node.Measured
	}
	_ = table.Flush()
	if noted["measured"] {
		out.WriteString("~ measured from sampled values\n")
	}
	writeExtractList(out, "About the sources", notes)
}

func writeExtractList(out *strings.Builder, heading string, lines []string) {
	if len(lines) == 0 {
		return
	}
	fmt.Fprintf(out, "\n%s (%d):\n", heading, len(lines))
	for _, line := range lines[:min(len(lines), unrepresentedLimit)] {
		fmt.Fprintf(out, "  %s\n", plain(line))
	}
	if more := len(lines) - unrepresentedLimit; more > 0 {
		fmt.Fprintf(out, "  and %d more, which --json lists\n", more)
	}
}

func unrepresentedLine(page string, entry extract.Unrepresented) string {
	line := clip(entry.Subject, 80)
	if entry.Kind != "declared" {
		line += ": " + entry.Reason
	}
	if entry.Origin != nil {
		line += "  (" + sitePlace(page, entry.Site) + ")"
	}
	return line
}

// clipStart shortens from the left, because the end of a selector or a path says most.
func clipStart(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return "…" + string(runes[len(runes)-limit+1:])
	}
	return text
}

func effectTarget(node extract.Node) string {
	if node.Within == "" {
		return node.Target
	}
	return node.Within + " >>> " + node.Target
}

func effectTiming(node extract.Node) string {
	var parts []string
	number := func(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
	timing := node.Timing
	switch scrubs := node.ScrollTrigger != nil && node.ScrollTrigger.Scrub; {
	case scrubs:
		parts = append(parts, "scrubbed")
	case timing.DurationMs > 0 && node.Measured:
		parts = append(parts, "~"+number(timing.DurationMs)+" ms")
	case timing.DurationMs > 0:
		parts = append(parts, number(timing.DurationMs)+" ms")
	}
	if timing.DelayMs != 0 {
		parts = append(parts, "delay "+number(timing.DelayMs))
	}
	if timing.Endless {
		parts = append(parts, "endless")
	} else if timing.Iterations != nil && *timing.Iterations != 1 {
		parts = append(parts, number(*timing.Iterations)+" times")
	}
	if node.ScrollTrigger != nil && node.ScrollTrigger.Pin {
		parts = append(parts, "pinned")
	}
	return strings.Join(parts, ", ")
}

// sitePlace gives a site's original position if it has one, and else the served one.
func sitePlace(page string, site extract.Site) string {
	switch {
	case site.Original != nil:
		return fmt.Sprintf("%s:%d", shortAddress(page, site.Original.Source), site.Original.Line)
	case site.Origin != nil:
		return originPlace(page, *site.Origin)
	}
	return ""
}

// longLine is the column past which a line number alone is of little help.
const longLine = 200

func originPlace(page string, origin extract.Origin) string {
	place := fmt.Sprintf("%s:%d", shortAddress(page, origin.URL), origin.Line)
	if origin.Column > longLine {
		place += fmt.Sprintf(":%d", origin.Column)
	}
	return place
}

// shortAddress leaves out the page's own origin.
func shortAddress(page, address string) string {
	base, err := url.Parse(page)
	if err != nil {
		return address
	}
	if path, isOwn := strings.CutPrefix(address, base.Scheme+"://"+base.Host+"/"); isOwn {
		return "/" + path
	}
	return strings.TrimPrefix(strings.TrimPrefix(address, "http://"), "https://")
}
