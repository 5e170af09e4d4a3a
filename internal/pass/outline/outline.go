// Package outline shows a stored page to someone who is to build it again.
package outline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/evidence/view"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/judge"
	"github.com/clonegate/clonegate/internal/pass"
)

// Place says which part of which page to show. The zero Place is all of the first page, once it has loaded.
type Place struct {
	// Journey is a name, or a number from 1.
	Journey string
	// Step counts the journey's steps that have been taken.
	Step     *int
	Selector string
}

// Page is what a visitor has at one step of a journey.
type Page struct {
	Journey string `json:"journey"`
	Step    int    `json:"step"`
	Address string `json:"address"`
	Title   string `json:"title"`
	// Window is its size, and Scroll how far it has been scrolled.
	Window  string      `json:"window"`
	Scroll  string      `json:"scroll"`
	Outline []view.Line `json:"outline"`
	// Steps are the journey's, and Journeys the names of all.
	Steps      []string `json:"steps"`
	Journeys   []string `json:"journeys"`
	Screenshot []byte   `json:"-"`
}

// OfArchive shows a place of the archive in dir.
func OfArchive(ctx context.Context, dir string, at Place) (*Page, error) {
	spec, err := pass.Archived(dir)
	if err != nil {
		return nil, err
	}
	first := archive.Journey{Name: pass.FirstJourney, Steps: spec.Archive.Transcript.Actions}
	if len(first.Steps) == 0 {
		first.Steps = explore.LoadSteps()
	}
	journeys := append([]archive.Journey{first}, spec.Archive.Transcript.Journeys...)
	return Of(ctx, journeys, at, func(number int, j archive.Journey) pass.Spec {
		spec.Number, spec.NoScreenshots = number, false
		return spec.Taking(j)
	})
}

// Of shows a place of some journeys. taking returns the pass for the beginning of one, given with its index.
func Of(ctx context.Context, journeys []archive.Journey, at Place, taking func(int, archive.Journey) pass.Spec) (*Page, error) {
	page := &Page{Steps: []string{}}
	for _, j := range journeys {
		page.Journeys = append(page.Journeys, j.Name)
	}
	number, _ := strconv.Atoi(cmp.Or(at.Journey, "1"))
	index := max(number-1, slices.Index(page.Journeys, at.Journey))
	if index < 0 || index >= len(journeys) {
		return nil, fmt.Errorf("there is no journey %.80q; give a number up to %d, or a name such as %q", at.Journey, len(journeys), journeys[0].Name)
	}
	j := journeys[index]
	page.Journey, page.Step = j.Name, *cmp.Or(at.Step, new(len(judge.LoadOf(j.Steps))))
	if page.Step < 0 || page.Step > len(j.Steps) {
		return nil, fmt.Errorf("the journey has no step %d; give one from 0 to %d", page.Step, len(j.Steps))
	}
	for i, step := range j.Steps {
		page.Steps = append(page.Steps, fmt.Sprintf("%d. %s", i+1, explore.Describe(step)))
	}
	var selectors []view.Selector
	if at.Selector != "" {
		selector, err := view.ParseSelector(at.Selector)
		if err != nil {
			return nil, fmt.Errorf("%.80q is not a CSS selector: %w", at.Selector, err)
		}
		selectors = append(selectors, selector)
	}
	j.Steps = j.Steps[:page.Step]
	result, err := pass.Run(ctx, taking(index, j))
	if err != nil {
		return nil, err
	}
	if len(result.Checkpoints) <= page.Step {
		return nil, fmt.Errorf("the journey ended before that step: %w", result.Stopped)
	}
	seen := result.Checkpoints[page.Step]
	if seen.Root == nil {
		return nil, errors.New("the page could not be read at that step: " + seen.Unread)
	}
	page.Address, page.Title, page.Scroll = result.Local(seen.URL), seen.Root.Bags[evidence.Text].Get("title"), seen.Root.Bags[evidence.Layout].Get("scroll")
	page.Window, page.Outline, page.Screenshot = windowOf(result.Used, slices.Concat(j.Conditions, j.Steps)), view.Outline(seen.Root, selectors...), seen.Screenshot
	if len(page.Outline) == 0 && at.Selector != "" {
		return nil, fmt.Errorf("nothing that is displayed at this step matches %.80q; leave the selector out to see all", strings.TrimSpace(at.Selector))
	}
	return page, nil
}

func windowOf(settings archive.Settings, steps []archive.Action) string {
	width, height := settings.Width, settings.Height
	for _, step := range steps {
		if step.Do == explore.Resize || step.Do == explore.Emulate {
			width, height = cmp.Or(step.X, settings.Width), cmp.Or(step.Y, settings.Height)
		}
	}
	return fmt.Sprintf("%dx%d", width, height)
}
