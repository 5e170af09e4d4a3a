package judge

import (
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"
)

const (
	maxSuggestions = 8
	// Allowing a field can bare those that it carried along, so entries are tried and added to this often.
	suggestionRounds = 4
)

// noisePoint is a point, in CSS pixels of the viewport, at which the screenshots of one checkpoint were unstable.
type noisePoint struct {
	moment int
	at     image.Point
}

// adviser works out the allow entries for a report's unstable fields.
type adviser struct {
	comparison
	entries []Allow
	// varyingClass holds the elements whose class is no help in selecting them.
	varyingClass map[string]bool
	// wholesale holds the selectors that turned out to cover the page.
	wholesale map[string]bool
}

// suggestAllows returns entries that lack only their rationale, and whether they left nothing unstable when they were tried on the evidence.
func suggestAllows(e comparison, o *Options, unstable []Field) (entries []Allow, settles bool) {
	a := &adviser{comparison: e, varyingClass: map[string]bool{}, wholesale: map[string]bool{}}
	for round := 0; round < suggestionRounds && len(unstable) > 0; round++ {
		kept, before := slices.Clone(a.entries), fmt.Sprint(a.entries)
		if a.coverFields(unstable); fmt.Sprint(a.entries) == before {
			a.coverPixels(unstable)
		}
		if fmt.Sprint(a.entries) == before {
			break
		}
		if refused, _ := findWholesale(a.entries, e, o.Compare); refused != nil {
			a.wholesale[refused.Selector], a.entries = true, kept
			continue
		}
		trial := *o
		trial.allows = slices.Concat(a.entries, o.allows)
		unstable = judge(e, &trial).Unstable
	}
	return a.entries, len(unstable) == 0
}

func (a *adviser) coverFields(unstable []Field) {
	for _, f := range unstable {
		a.varyingClass[f.Target] = a.varyingClass[f.Target] || f.Kind == DOM && f.Property == "class"
	}
	for _, f := range unstable {
		switch selector := a.selectorFor(f.Target); {
		case f.Kind == Pixels:
		case selector != "" && !f.Kind.hasNoElement():
			a.add(Allow{Selector: selector}, f.Kind, Pixels)
		// Such a name holds the element's text, which the next run would not match.
		case !quotedText.MatchString(f.Target) || f.Kind.hasNoElement():
			a.add(Allow{Field: f.Field})
		}
	}
}

// coverPixels finds what is behind noise that shows in screenshots alone, such as a picture that the server picks.
func (a *adviser) coverPixels(unstable []Field) {
	for _, f := range unstable {
		for _, s := range f.noisePoints {
			var smallest *place
			least := 0
			visitElements(a.live[0].Checkpoints[s.moment].Root, func(at surroundings) {
				if box := viewportBox(at.place.node, at.origin); s.at.In(box) && (smallest == nil || box.Dx()*box.Dy() <= least) {
					smallest, least = at.place, box.Dx()*box.Dy()
				}
			})
			// A large container is merely what the noise happens to lie on.
			if smallest == nil || len(smallest.node.Children) > 0 && least > a.live[0].Used.Width*a.live[0].Used.Height/4 {
				continue
			}
			if selector := a.selectorFor(smallest.label()); selector != "" {
				a.add(Allow{Selector: selector}, Pixels)
			}
		}
	}
}

func (a *adviser) add(entry Allow, kinds ...Kind) {
	at := slices.IndexFunc(a.entries, func(e Allow) bool {
		return e.Field == entry.Field && (e.Selector == entry.Selector || strings.HasPrefix(entry.Selector, e.Selector+" > "))
	})
	if at < 0 {
		if len(a.entries) == maxSuggestions {
			return
		}
		if entry.Category = "server-variation"; a.realClock {
			entry.Category = "time-random"
		}
		at, a.entries = len(a.entries), append(a.entries, entry)
	}
	if entry.Selector != "" {
		kinds = append(kinds, a.entries[at].Kinds...)
		a.entries[at].Kinds = slices.DeleteFunc(Kinds(), func(k Kind) bool { return !slices.Contains(kinds, k) })
	}
}

var (
	plainSelector = regexp.MustCompile(`^[\w\s#.>():-]+$`)
	quotedText    = regexp.MustCompile(` ".*"$`)
	lastClass     = regexp.MustCompile(`\.[\w-]+(:nth-of-type\(\d+\))?$`)
)

// selectorFor turns an element's label into a selector, or "" if none would single it out.
func (a *adviser) selectorFor(label string) string {
	element, _, _ := strings.Cut(label, "::")
	// No selector steps into a shadow root or a frame. It is matched inside each, and covers all within a host.
	scopes := strings.Split(quotedText.ReplaceAllString(element, ""), " >> ")
	selector := scopes[0]
	if inner := scopes[len(scopes)-1]; strings.HasPrefix(inner, "#") {
		selector = inner
	}
	if a.varyingClass[element] && len(scopes) == 1 {
		selector = lastClass.ReplaceAllString(selector, "$1")
	}
	if a.wholesale[selector] || !plainSelector.MatchString(selector) || !strings.ContainsAny(selector, "#.>") {
		return ""
	}
	return selector
}
