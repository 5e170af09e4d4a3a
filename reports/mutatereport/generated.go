package mutatereport

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/sys/display"
	"github.com/clonegate/clonegate/mutate"
)

const maxLinesShown = 6

// generatedText shows each mutant that was not caught on its lines, in the order of the source.
func generatedText(w io.Writer, report *mutate.Report) error {
	results := slices.Clone(report.Results)
	slices.SortStableFunc(results, func(a, b mutate.Result) int {
		return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	var out strings.Builder
	for _, result := range results {
		if !result.Status.IsGood() && !report.Excuses(result) && result.Generated != nil {
			out.WriteString(mutationIndent(mutantText(result), "") + "\n")
		}
	}
	out.WriteString(verdictLine(report, "mutant"))
	if len(results)+len(report.NotRun) == 0 {
		out.WriteString("No changed line has anything to mutate.\n")
	}
	if hasStatus(report, mutate.Survived) {
		out.WriteString("Write a test that fails on a survivor, and keep it with `mutate record --mutant ID`.\n" +
			"If it changes nothing that matters, put `//mutate:ignore REASON` on its line.\n")
	}
	if hasStatus(report, mutate.TimedOut) && !report.TimeoutsOK {
		out.WriteString("A hang is not counted as a catch. Accept hangs with --timeouts-ok, or set --timeout if the tests are only slow.\n")
	}
	if hasStatus(report, mutate.Flaky) {
		out.WriteString(mutationAdvice[mutate.Flaky] + "\n")
	}
	if len(report.NotRun) > 0 {
		out.WriteString("Some mutants were left to other shards. Join all with `mutate merge`; --partial-ok accepts a shard that ran some.\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func mutantText(result mutate.Result) string {
	var out strings.Builder
	place := display.Plain(fmt.Sprintf("%s:%d%s", result.File, result.Line, mutationScope(result.In)))
	fmt.Fprintf(&out, "%s  %s  %s\n", result.Status, place, result.ID)
	indent := result.Before[:len(result.Before)-len(strings.TrimLeft(result.Before, " \t"))]
	show := func(sign, code string) {
		for i, line := range strings.Split(code, "\n") {
			if i == maxLinesShown {
				fmt.Fprintf(&out, "  %s ...\n", sign)
				break
			}
			fmt.Fprintf(&out, "  %s %s\n", sign, strings.TrimPrefix(line, indent))
		}
	}
	show("-", result.Before)
	if strings.TrimSpace(result.After) != "" {
		show("+", result.After)
	}
	fmt.Fprintf(&out, "  %s\n", result.Reason)
	if result.Output != "" {
		show("|", result.Output)
	}
	return out.String()
}

var (
	annotationText     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	annotationProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotations writes a GitHub Actions command for each finding, which shows it on its line of a pull request.
// root is where the report's paths start, from the top of the repository.
func Annotations(w io.Writer, report *mutate.Report, root string) error {
	var out strings.Builder
	for _, result := range report.Results {
		if !result.Status.IsFinding() || result.Location == nil {
			continue
		}
		fmt.Fprintf(&out, "::error file=%s,line=%d,endLine=%d,title=%s::%s\n",
			annotationProperty.Replace(path.Join(root, result.File)), result.Location.Line, result.Location.EndLine,
			annotationProperty.Replace(string(result.Status)+" "+result.ID),
			annotationText.Replace(display.Plain(result.Why)+"\n"+display.Plain(result.Reason)))
	}
	_, err := io.WriteString(w, out.String())
	return err
}
