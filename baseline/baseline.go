// Package baseline explores an app once, and holds every later build to what it found.
//
// Record searches the app for journeys that cover what it does, and writes them to a folder that is made to live in git.
// Check takes those journeys on another build. It never contacts the app that was recorded.
package baseline

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/judge"
	"github.com/clonegate/clonegate/internal/settings"
)

// Budget bounds the steps of Record's search. The default is 600.
func Budget(steps int) gate.Option { return settings.SearchBudget.To(steps) }

// Backend has the baseline answer the requests whose addresses fit these patterns, such as /api/*, so that a check needs no server for them.
func Backend(patterns ...string) gate.Option { return settings.Backend.To(patterns) }

// Journey adds a journey of your own, from package step or gatetest.WriteJourney. Record keeps it, and searches on from its end.
func Journey(steps ...archive.Action) gate.Option {
	return settings.WrittenJourneys.To([][]archive.Action{steps})
}

// Harden has Record also search for journeys that notice the faults that an audit would not.
func Harden() gate.Option { return settings.Harden.To(true) }

// Mutants is how many faults Audit or Harden tries. The defaults are 100 and 300.
func Mutants(count int) gate.Option { return settings.Mutants.To(count) }

// MutantSeed chooses which faults Audit tries. The default is 1.
func MutantSeed(seed uint32) gate.Option { return settings.MutantSeed.To(seed) }

// Changed has Check skip the journeys whose responses are all as they were recorded.
func Changed() gate.Option { return settings.Changed.To(true) }

// Shard has Check take only its share of the journeys, given as "I/N".
func Shard(share string) gate.Option { return settings.Shard.To(share) }

// PartialOK lets a shard pass by its own journeys.
func PartialOK() gate.Option { return settings.PartialOK.To(true) }

// Only has Check take only the journeys with these names.
func Only(names ...string) gate.Option { return settings.OnlyJourneys.To(names) }

// Baseline is a folder that Record has written.
type Baseline struct {
	dir string
	manifest
	journeys []*journey
	bodies   map[string][]byte
}

// journey is one with all that is stored of it.
type journey struct {
	archive.Journey
	// checkpoints has an entry for the load, and one for each step.
	checkpoints []judge.Summary
	doubts      judge.Doubts
	variables   judge.Variables
	expected    []judge.Expected
	responses   []response
	// writes is true if its steps changed the data of the app's server.
	writes bool
}

// Journeys lists the baseline's journeys, with their steps in words.
func (b *Baseline) Journeys() (all []gate.Journey) {
	for _, j := range b.journeys {
		all = append(all, b.describe(j))
	}
	return all
}

func (b *Baseline) describe(j *journey) gate.Journey {
	described := gate.Journey{Name: j.Name, Page: cmp.Or(j.Start, b.Start), Steps: []string{}}
	for _, step := range slices.Concat(j.Conditions, j.Steps) {
		described.Steps = append(described.Steps, explore.Describe(step))
	}
	return described
}

// idOf is the same for as long as a journey does the same, wherever its controls have moved to.
func idOf(j archive.Journey) string {
	words := j.Start + "\n" + j.Variant
	for _, step := range slices.Concat(j.Conditions, j.Steps) {
		words += fmt.Sprintln(explore.Describe(step), step.Text, cmp.Or(step.On, &archive.Control{}).Nth)
	}
	return fmt.Sprintf("%06x", xxhash.Sum64String(words)>>40)
}

// nameOf says where a journey starts and how it ends.
func nameOf(j archive.Journey, start string) string {
	name := strings.TrimPrefix(j.Variant+", "+cmp.Or(j.Start, start), ", ")
	told := slices.Concat(j.Conditions, slices.DeleteFunc(slices.Clone(j.Steps), func(step archive.Action) bool { return step.On == nil }))
	if len(told) > 0 {
		name += fmt.Sprintf(", %.60s", explore.Describe(told[len(told)-1]))
	}
	return name + " (" + idOf(j) + ")"
}

// backendOf returns the test for the requests that some patterns name. In a pattern, * stands for any text.
func backendOf(patterns []string, origin string) func(method, address string) bool {
	var all []string
	for _, pattern := range patterns {
		if strings.HasPrefix(pattern, "/") {
			pattern = origin + pattern
		}
		all = append(all, strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*"))
	}
	fits := regexp.MustCompile(`^(?:` + strings.Join(all, "|") + `)(\?.*)?$`)
	return func(_, address string) bool {
		if rest, isSocket := strings.CutPrefix(address, "ws"); isSocket {
			address = "http" + rest
		}
		return len(all) > 0 && fits.MatchString(address)
	}
}

func originOf(address *url.URL) string { return address.Scheme + "://" + address.Host }
