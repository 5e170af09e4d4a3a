package toolchain

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

var specStates = map[string]State{
	"passed": Passed, "skipped": Skipped, "pending": Skipped,
	"failed": Failed, "panicked": Failed, "aborted": Failed,
	"timedout": Expired, "interrupted": Expired,
}

// Spec is an It of a Ginkgo suite.
type Spec struct {
	Name       string
	ordered    bool
	containers []string // from the outermost
}

// Specs are in the order that they run in.
type Specs []Spec

// Earlier returns the specs that run before the named one in its Ordered container.
func (s Specs) Earlier(name string) (names []string) {
	at := slices.IndexFunc(s, func(spec Spec) bool { return spec.Name == name && spec.ordered })
	if at < 0 {
		return nil
	}
	// The report does not say which container is the Ordered one: take the outermost that has only ordered specs.
	for depth := range s[at].containers {
		inside := func(spec Spec) bool {
			return len(spec.containers) > depth && slices.Equal(spec.containers[:depth+1], s[at].containers[:depth+1])
		}
		if slices.ContainsFunc(s, func(spec Spec) bool { return inside(spec) && !spec.ordered }) {
			continue
		}
		for _, spec := range s[:at] {
			if inside(spec) {
				names = append(names, spec.Name)
			}
		}
		break
	}
	return names
}

type specReport struct {
	ContainerHierarchyTexts     []string
	ContainerHierarchyLocations []struct {
		FileName   string
		LineNumber int
	}
	IsInOrderedContainer              bool
	LeafNodeType, LeafNodeText, State string
	Failure                           struct{ Message, ForwardedPanic string }
}

func (r specReport) spec() Spec {
	if r.LeafNodeType != "It" {
		return Spec{Name: "[" + r.LeafNodeType + "]"}
	}
	texts := slices.Concat(r.ContainerHierarchyTexts, []string{r.LeafNodeText})
	spec := Spec{ordered: r.IsInOrderedContainer}
	for i, location := range r.ContainerHierarchyLocations {
		spec.containers = append(spec.containers, fmt.Sprint(location, texts[i]))
	}
	spec.Name = strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), " ")
	return spec
}

// addSpecs reads Ginkgo's report. Its specs then stand in for the go test that ran them.
func (o *Outcome) addSpecs(suite *Suite, focus []string, path string) {
	var reports []struct {
		SuiteSucceeded bool
		SpecReports    []specReport
	}
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, &reports) != nil {
		if name := lastStarted(focus, o.Output); name != "" && !o.Green {
			o.states[name] = running
		}
		return
	}
	for _, name := range suite.bootstraps {
		delete(o.states, name)
	}
	for _, report := range reports {
		for _, found := range report.SpecReports {
			spec := found.spec()
			if found.LeafNodeType == "It" {
				o.Specs = append(o.Specs, spec)
			}
			if state := specStates[found.State]; state > o.states[spec.Name] {
				o.states[spec.Name] = state
				o.messages[spec.Name] = strings.TrimSpace(found.Failure.Message + "\n" + found.Failure.ForwardedPanic)
			}
		}
		// A suite may fail its go test because the focus matched no spec that runs. That is no red test.
		o.Green = o.Green || len(focus) == 1 && report.SuiteSucceeded && o.states[focus[0]] <= Skipped
	}
}

// lastStarted is for a crash, which leaves no report. Under -ginkgo.v a spec's text is printed as it starts.
func lastStarted(specs []string, output string) (last string) {
	latest := -1
	for _, name := range specs {
		at := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(name) + `( \[.*\])?$`).FindStringIndex(output)
		if at != nil && at[0] > latest {
			last, latest = name, at[0]
		}
	}
	return last
}

// inheritExpiry makes the go test that ran Ginkgo Expired, if it failed only by a spec's time limit.
func (o *Outcome) inheritExpiry(suite *Suite, name, path string) {
	specs := Outcome{states: map[string]State{}, messages: map[string]string{}}
	if specs.addSpecs(suite, nil, path); specs.AnyExpired() && len(specs.Failures()) == 0 {
		o.states[name] = Expired
	}
}
