package dossiertext

import (
	"fmt"
	"io"
	"strings"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/internal/sys/display"
)

// Crawl writes what a crawl saw, page by page where something needs a look.
func Crawl(w io.Writer, result *dossier.CrawlResult) error {
	var out strings.Builder
	fmt.Fprintf(&out, "%s visited, %d with console errors, %s with the source, %s\n", display.Count(result.RoutesVisited, "page"),
		result.RoutesWithConsoleErrors, display.Count(result.Disagreements, "disagreement"), display.Count(result.OpenCases, "open case"))
	for _, page := range result.Notable {
		status := "---"
		if page.Status != 0 {
			status = fmt.Sprint(page.Status)
		}
		fmt.Fprintf(&out, "  %s %s", status, display.Plain(page.Path))
		if page.LinkedFrom != "" {
			fmt.Fprintf(&out, ", linked from %s", display.Plain(page.LinkedFrom))
		}
		out.WriteString("\n")
		for _, text := range []string{page.Disagreement, page.Error} {
			if text != "" {
				fmt.Fprintf(&out, "      %s\n", display.Plain(text))
			}
		}
		for _, text := range page.ConsoleErrors {
			fmt.Fprintf(&out, "      console: %s\n", display.Plain(display.Clip(text, 120)))
		}
		if page.MoreConsoleErrors > 0 {
			fmt.Fprintf(&out, "      and %d more\n", page.MoreConsoleErrors)
		}
	}
	if len(result.Avoided) > 0 {
		fmt.Fprintf(&out, "Left out, because they read like an action: %s\n", display.Plain(strings.Join(result.Avoided, ", ")))
	}
	if result.Unvisited > 0 {
		fmt.Fprintf(&out, "%s lay beyond the limit; raise --max-pages to see more.\n", display.Count(result.Unvisited, "page"))
	}
	fmt.Fprintf(&out, "\nSaved to %s\n", display.Plain(result.SavedTo))
	_, err := io.WriteString(w, out.String())
	return err
}
