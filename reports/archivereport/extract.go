package archivereport

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/clonegate/clonegate/extract"
	"github.com/clonegate/clonegate/internal/sys/display"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

var unrepresentedKinds = []struct{ Kind, Heading string }{
	{"moved", "Moved, and not explained"},
	{"dropped", "Dropped by a cap"},
	{"declared", "Declared, and never seen to run"},
}

// ExtractText writes a behaviour graph for a terminal: a table of its effects, then what it does not explain.
func ExtractText(w io.Writer, graph *extract.Graph) error {
	var out strings.Builder
	fmt.Fprintf(&out, "%s on %s\n", display.Count(len(graph.Nodes), "effect"), display.Plain(graph.URL))
	if len(graph.Nodes) > 0 {
		out.WriteString("\n" + BehaviourTable(graph.URL, graph.Nodes))
	}
	observed := graph.Observed
	fmt.Fprintf(&out, "\nAlso observed: %s, %s and %s, which the JSON lists.\n",
		display.Count(len(observed.Shaders), "shader"), display.Count(len(observed.CanvasContexts), "canvas context"), display.Count(len(observed.Listeners), "listener"))
	writeLists(&out, wording.Of(w), "extract", append([]namedList{sourceNotes(graph.Nodes)}, leftoverLists(graph)...))
	_, err := io.WriteString(w, out.String())
	return err
}

// BehaviourTable lays out nodes of the page at an address, one a line.
func BehaviourTable(page string, nodes []extract.Node) string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "MECHANISM\tTARGET\tNAME\tTRIGGER\tTIMING\tEASING\tSOURCE")
	for _, node := range nodes {
		cells := []string{
			string(node.Mechanism), clipStart(effectTarget(node), 36), display.Clip(node.Name, 20), node.Trigger,
			effectTiming(node), display.Clip(cmp.Or(node.EasingName, node.Easing), 30), clipStart(sitePlace(page, node.Site), 44),
		}
		for i, cell := range cells {
			cells[i] = cmp.Or(display.Plain(cell), "-")
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	_ = table.Flush()
	if slices.ContainsFunc(nodes, func(node extract.Node) bool { return node.Measured }) {
		out.WriteString("~ measured from sampled values\n")
	}
	return out.String()
}

// sourceNotes gives each reason for a missing position once.
func sourceNotes(nodes []extract.Node) namedList {
	list, noted := namedList{Heading: "About the sources"}, map[string]bool{"": true}
	for _, node := range nodes {
		if !noted[node.Note] {
			noted[node.Note] = true
			list.Lines = append(list.Lines, clipStart(effectTarget(node), 36)+": "+display.Clip(node.Note, 240))
		}
	}
	return list
}

// leftoverLists returns all that a graph says it lacks.
func leftoverLists(graph *extract.Graph) (lists []namedList) {
	for _, group := range unrepresentedKinds {
		list := namedList{Heading: group.Heading}
		for _, entry := range graph.Unrepresented {
			if entry.Kind == group.Kind {
				list.Lines = append(list.Lines, unrepresentedLine(graph.URL, entry))
			}
		}
		lists = append(lists, list)
	}
	aborted := namedList{Heading: "Not in the archive, so their effects are missing"}
	for _, miss := range graph.Aborted {
		aborted.Lines = append(aborted.Lines, display.Clip(miss.Method+" "+miss.URL, 160))
	}
	return slices.DeleteFunc(append(lists, aborted, namedList{"Warnings", graph.Warnings}), func(list namedList) bool { return len(list.Lines) == 0 })
}

func unrepresentedLine(page string, entry extract.Unrepresented) string {
	line := display.Clip(entry.Subject, 80)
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
