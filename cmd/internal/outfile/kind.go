package outfile

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/sys/textfile"
)

// Kind is a format, and says which existing files may be written in it.
type Kind struct {
	// name completes "the file is not".
	name     string
	accepts  func(path string) (bool, error)
	appended bool
}

// The kinds. Each must go on accepting what earlier releases wrote, of which testdata has samples.
var (
	HTML = Kind{name: "an HTML report that clonegate wrote", accepts: startsWith(`<!doctype html>\s*<html lang="en">\s*<head>\s*<meta charset="utf-8">\s*` +
		`<meta http-equiv="Content-Security-Policy" content="default-src &#39;none&#39;; img-src data:;[^>]*>\s*(<meta [^>]*>\s*)*` +
		`<title>(PASS|FAIL|INCOMPLETE|NO_VERDICT|COMPLETE|DAMAGED): `)}
	JUnit = Kind{name: "a JUnit report that clonegate or mutate wrote", accepts: startsWith(`<\?xml [^>]*>\s*` +
		`<testsuites name="(clonegate|clonegate suite|mutate)" tests="\d+" failures="\d+" errors="\d+" skipped="\d+" time="\d+\.\d{3}">`)}
	SuiteJSON = Kind{name: "a report that clonegate suite wrote", accepts: startsWith(`\{\s*"version":\s*\d+,\s*` +
		`"verdict":\s*"(PASS|FAIL|INCOMPLETE|NO_VERDICT)",\s*("shard":\s*\{[^}]*\},\s*)?("revision":\s*"\w+",\s*)?"packages":\s*\[`)}
	Stryker = Kind{name: "a Stryker report that mutate wrote", accepts: isOurStryker}
	PNG     = Kind{name: "a picture that clonegate saved", accepts: isOurPNG}
	// Markdown is added to the end of a file, which others may write to as well.
	Markdown = Kind{name: "Markdown", accepts: isMarkdown, appended: true}
)

// SummaryAt is the kind of a gate's summary. It replaces an earlier one, except in the file that the steps of a GitHub job share.
func SummaryAt(path string) Kind {
	if shared := os.Getenv(StepSummaryVar); shared != "" && (path == shared || sameFile(path, shared)) {
		return Markdown
	}
	return Kind{name: "a summary that clonegate wrote", accepts: startsWith(`<!-- clonegate summary -->\s*## clonegate: `)}
}

// StepSummaryVar names the file in which the steps of a GitHub job leave Markdown.
const StepSummaryVar = "GITHUB_STEP_SUMMARY"

const (
	headBytes       = 4 << 10
	maxStrykerBytes = 256 << 20
)

// readStart reads at most limit bytes. A report that went through PowerShell has a byte order mark.
func readStart(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(textfile.NewReader(file), limit))
}

func startsWith(pattern string) func(string) (bool, error) {
	start := regexp.MustCompile(`\A` + pattern)
	return func(path string) (bool, error) {
		head, err := readStart(path, headBytes)
		return start.Match(head), err
	}
}

func isOurStryker(path string) (bool, error) {
	data, err := readStart(path, maxStrykerBytes)
	var report struct{ Framework struct{ Name string } }
	return json.Unmarshal(data, &report) == nil && report.Framework.Name == "clonegate mutate", err
}

var startsWithSummary = startsWith(`## clonegate: `)

func isMarkdown(path string) (bool, error) {
	if slices.Contains([]string{".md", ".markdown"}, strings.ToLower(filepath.Ext(resolve(path)))) || sameFile(path, os.Getenv(StepSummaryVar)) {
		return true, nil
	}
	return startsWithSummary(path)
}
