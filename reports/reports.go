// Package reports writes the results of gate, config and mutate as the commands do: as text, JUnit XML, Markdown or HTML.
// For JSON, encode the result itself.
//
// Text from a page is escaped for each format. The wording and the layout may change between releases.
package reports

import (
	"io"

	"github.com/clonegate/clonegate/config"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/mutate"
	"github.com/clonegate/clonegate/reports/gatereport"
	"github.com/clonegate/clonegate/reports/mutatereport"
)

// GateText writes a verdict for a person: its causes, what it leaves open, and then the coverage.
func GateText(w io.Writer, r *gate.Report) error { return gatereport.Text(w, r) }

// GateHTML writes one page that loads nothing: each cause with its screenshots and its source, and then the coverage.
func GateHTML(w io.Writer, r *gate.Report) error { return gatereport.HTML(w, r) }

// GateJUnit writes a case for the verdict, and one for each cause. Only a PASS is green.
func GateJUnit(w io.Writer, r *gate.Report) error { return gatereport.JUnit(w, r) }

// GateMarkdown writes a summary that fits a comment on a pull request.
func GateMarkdown(w io.Writer, r *gate.Report) error { return gatereport.Markdown(w, r) }

// GateDiffPNG shows both sides at the largest cause that can be seen, with the difference marked.
// The picture is nil if no failing checkpoint has screenshots.
func GateDiffPNG(r *gate.Report) (picture []byte, checkpoint string) { return gatereport.DiffPNG(r) }

// GateRunText is GateText for a config's pages: a line for each, and the report of each that needs attention.
func GateRunText(w io.Writer, r *config.Report) error { return gatereport.RunText(w, r) }

// GateRunHTML is GateHTML for a config's pages.
func GateRunHTML(w io.Writer, r *config.Report) error { return gatereport.RunHTML(w, r) }

// GateRunJUnit is GateJUnit for a config's pages, with a suite for each.
func GateRunJUnit(w io.Writer, r *config.Report) error { return gatereport.RunJUnit(w, r) }

// GateRunMarkdown is GateMarkdown for a config's pages.
func GateRunMarkdown(w io.Writer, r *config.Report) error { return gatereport.RunMarkdown(w, r) }

// MutationsText writes the entries that need action, each with what to do, and then the verdict.
func MutationsText(w io.Writer, r *mutate.Report) error { return mutatereport.Text(w, r) }

// MutationsJUnit writes a case for each entry. A finding is a failure, and an entry that was not measured an error.
func MutationsJUnit(w io.Writer, r *mutate.Report) error { return mutatereport.JUnit(w, r) }
