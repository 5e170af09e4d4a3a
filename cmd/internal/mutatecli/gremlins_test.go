package mutatecli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/clonegate/clonegate/mutate"
)

// BenchmarkGremlins runs mutate generate and gremlins on the same modules, and compares their speed and outcomes.
// GREMLINS names that program, and GREMLINS_MODULES lists the modules' directories as PATH does.
func BenchmarkGremlins(b *testing.B) {
	gremlins, modules := os.Getenv("GREMLINS"), filepath.SplitList(os.Getenv("GREMLINS_MODULES"))
	if gremlins == "" || len(modules) == 0 {
		b.Skip("set GREMLINS and GREMLINS_MODULES")
	}
	for _, module := range modules {
		b.Run(filepath.Base(module), func(b *testing.B) {
			for b.Loop() {
				compareWithGremlins(b, gremlins, module)
			}
		})
	}
}

// sameMutant is how both programs can name one: by the place of an operator, and the kind of change.
type sameMutant struct {
	file         string
	line, column int
	operator     string
}

var (
	gremlinsOperators = map[string]string{
		"CONDITIONALS_BOUNDARY": "boundary", "CONDITIONALS_NEGATION": "negation",
		"ARITHMETIC_BASE": "arithmetic", "INCREMENT_DECREMENT": "arithmetic", "INVERT_NEGATIVES": "arithmetic",
	}
	gremlinsStatuses = map[string]mutate.Status{"KILLED": mutate.Caught, "LIVED": mutate.Survived, "TIMED OUT": mutate.TimedOut}
)

func compareWithGremlins(b *testing.B, gremlins, module string) {
	var ours mutate.Report
	output, ourCost := runInCopy(b, module, "mutate", "generate", "--json")
	if err := json.Unmarshal(output, &ours); err != nil || len(ours.Results) == 0 {
		b.Fatalf("mutate gave no results (%v): %s", err, output)
	}
	statuses := map[sameMutant]mutate.Status{}
	for _, result := range ours.Results {
		statuses[sameMutant{result.File, result.Line, result.Location.Column, result.Operator}] = result.Status
	}
	ourRun := len(slices.DeleteFunc(ours.Results, func(result mutate.Result) bool { return !result.Reached }))

	var theirs struct {
		Files []struct {
			Name      string `json:"file_name"`
			Mutations []struct {
				Type, Status string
				Line, Column int
			}
		}
	}
	report := filepath.Join(b.TempDir(), "gremlins.json")
	// With its default limit, a busy machine turns gremlins' results into timeouts.
	output, theirCost := runInCopy(b, module, gremlins, "unleash", "--output", report, "--timeout-coefficient", "10")
	data, _ := os.ReadFile(report)
	if err := json.Unmarshal(data, &theirs); err != nil {
		b.Fatalf("gremlins gave no results (%v): %s", err, output)
	}
	theirRun, both, differ := 0, 0, 0
	for _, file := range theirs.Files {
		for _, m := range file.Mutations {
			status, ran := gremlinsStatuses[m.Status]
			if !ran {
				continue
			}
			theirRun++
			our, made := statuses[sameMutant{file.Name, m.Line, m.Column, gremlinsOperators[m.Type]}]
			if !made {
				continue
			}
			both++
			if our != status {
				differ++
				fmt.Printf("%s:%d:%d %s: gremlins %s, mutate %s\n", file.Name, m.Line, m.Column, m.Type, m.Status, our)
			}
		}
	}
	rate := func(mutants int, took time.Duration) float64 { return float64(mutants) / took.Seconds() }
	for unit, value := range map[string]float64{
		"mutants": float64(ourRun), "gremlins-mutants": float64(theirRun), "in-both": float64(both), "differ": float64(differ),
		"mutants/s": rate(ourRun, ourCost.wall), "gremlins-mutants/s": rate(theirRun, theirCost.wall),
		"mutants/cpu-s": rate(ourRun, ourCost.cpu), "gremlins-mutants/cpu-s": rate(theirRun, theirCost.cpu),
	} {
		b.ReportMetric(value, unit)
	}
}

type cost struct{ wall, cpu time.Duration }

// runInCopy gives the program a new path to the module, so that the build cache has none of its packages.
func runInCopy(b *testing.B, module, program string, args ...string) ([]byte, cost) {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = b.TempDir(), os.Stderr
	if err := os.CopyFS(cmd.Dir, os.DirFS(module)); err != nil {
		b.Fatal(err)
	}
	start := time.Now()
	output, err := cmd.Output()
	if cmd.ProcessState == nil {
		b.Fatal(err)
	}
	return output, cost{time.Since(start), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
}
