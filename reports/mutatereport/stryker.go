package mutatereport

import (
	"encoding/json"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/mutate"
)

// Stryker counts its own Timeout as detected, and leaves errors out of the score,
// so only Caught may become a status that counts for the tests.
var strykerStatuses = map[mutate.Status]string{
	mutate.Caught:     "Killed",
	mutate.Survived:   "Survived",
	mutate.WrongTest:  "Survived",
	mutate.NotApplied: "RuntimeError",
	mutate.NotBuilt:   "CompileError",
	mutate.NoSuchTest: "NoCoverage",
	mutate.TimedOut:   "RuntimeError",
	mutate.Flaky:      "RuntimeError",
	mutate.Applies:    "Pending",
}

type strykerFile struct {
	Language string          `json:"language"`
	Source   string          `json:"source"`
	Mutants  []strykerMutant `json:"mutants"`
}

type strykerMutant struct {
	ID           string                     `json:"id"`
	MutatorName  string                     `json:"mutatorName"`
	Description  string                     `json:"description"`
	Replacement  string                     `json:"replacement"`
	Location     map[string]strykerPosition `json:"location"`
	Status       string                     `json:"status"`
	StatusReason string                     `json:"statusReason"`
	CoveredBy    []string                   `json:"coveredBy,omitempty"`
	KilledBy     []string                   `json:"killedBy,omitempty"`
	Duration     int64                      `json:"duration"`
}

type strykerPosition struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

type strykerTest struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// Stryker writes the mutation-testing-report-schema JSON that Stryker's viewer reads.
// The patched files' sources come from module; one that is not there is left empty.
func Stryker(w io.Writer, report *mutate.Report, module fs.FS) error {
	files := map[string]*strykerFile{}
	tests := map[string]map[string][]strykerTest{}
	for _, result := range report.Results {
		if files[result.File] == nil {
			source, _ := fs.ReadFile(module, result.File)
			files[result.File] = &strykerFile{Language: strykerLanguage(result.File), Source: string(source)}
		}
		test := strykerTest{result.Package + " " + result.Expect, result.Expect}
		if known := tests[result.Package]["tests"]; test.Name != "" && !slices.Contains(known, test) {
			tests[result.Package] = map[string][]strykerTest{"tests": append(known, test)}
		}
		files[result.File].Mutants = append(files[result.File].Mutants, newStrykerMutant(result, test.ID))
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(map[string]any{
		"schemaVersion": "2",
		"thresholds":    map[string]int{"high": 100, "low": 100},
		"framework":     map[string]string{"name": "clonegate mutate"},
		"files":         files,
		"testFiles":     tests,
	})
}

func newStrykerMutant(result mutate.Result, testID string) strykerMutant {
	at := mutate.Location{Line: 1, Column: 1, EndLine: 1, EndColumn: 2}
	if result.Location != nil {
		at = *result.Location
	}
	mutant := strykerMutant{
		ID: result.ID, MutatorName: result.ID, Description: result.Why, Replacement: result.Replace,
		Location: map[string]strykerPosition{"start": {at.Line, at.Column}, "end": {at.EndLine, at.EndColumn}},
		Status:   strykerStatuses[result.Status], StatusReason: strings.TrimSuffix(string(result.Status)+": "+result.Reason, ": "),
		CoveredBy: []string{testID}, Duration: result.DurationMs,
	}
	if result.Expect == "" {
		mutant.CoveredBy = nil
	}
	if result.Generated != nil {
		mutant.MutatorName = result.Operator
		if !result.Reached {
			mutant.Status = "NoCoverage"
		}
	}
	if result.Status == mutate.Caught {
		mutant.KilledBy = mutant.CoveredBy
	}
	return mutant
}

func strykerLanguage(file string) string {
	switch extension := strings.TrimPrefix(path.Ext(file), "."); extension {
	case "js", "mjs", "cjs":
		return "javascript"
	case "ts":
		return "typescript"
	default:
		return extension
	}
}
