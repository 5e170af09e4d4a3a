package judge

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/evidence/view"
)

// Allow accepts a known difference. It names a Field, or a Selector with Kinds.
type Allow struct {
	// Field is a field's name. It covers the field's properties too, and * in it stands for any text.
	Field string `json:"field,omitempty"`
	// Selector covers the fields of these Kinds on the elements that it matches and inside them. Pixels covers their boxes.
	Selector string `json:"selector,omitempty"`
	Kinds    []Kind `json:"kinds,omitempty"`
	// Rationale says why the difference does not matter.
	Rationale string `json:"rationale"`
	// Category is unservable, time-random, server-variation, environment, capture-policy or platform.
	Category string `json:"category"`
}

var categories = []string{"unservable", "time-random", "server-variation", "environment", "capture-policy", "platform"}

var (
	wholesaleSelector = regexp.MustCompile(`(?i)(^|,)\s*((html|body|:root|\*)\s*>?\s*)+(,|$)`)
	// What is left of a field's name once these are gone must still name something.
	unspecific = regexp.MustCompile(`\b(GET|POST|PUT|PATCH|DELETE|HEAD|https?|html|body|viewport)\b|[^\pL\pN]`)
)

// Validate refuses an entry that is malformed, or so wide that it would let anything through.
func (a Allow) Validate() error {
	if err := a.problem(); err != nil {
		return fmt.Errorf("the allow entry for %q %w", cmp.Or(a.Field, a.Selector), err)
	}
	return nil
}

func (a Allow) problem() error {
	kind, target, _ := strings.Cut(a.Field, ":")
	unknown := slices.IndexFunc(a.Kinds, func(k Kind) bool { return !slices.Contains(Kinds(), k) })
	switch {
	case (a.Field == "") == (a.Selector == ""):
		return errors.New("needs either a field, or a selector with kinds")
	case strings.TrimSpace(a.Rationale) == "":
		return errors.New("has no rationale; say why the difference does not matter")
	case !slices.Contains(categories, a.Category):
		return fmt.Errorf("has the category %q; give one of %s", a.Category, strings.Join(categories, ", "))
	case unknown >= 0:
		return fmt.Errorf("has the unknown kind %q; the kinds are %v", a.Kinds[unknown], Kinds())
	case a.Selector != "" && len(a.Kinds) == 0:
		return errors.New("is wholesale: list the kinds that may differ")
	case slices.ContainsFunc(a.Kinds, Kind.hasNoElement):
		return errors.New("has a kind that belongs to no element; allow a request, an error, a stored value and the like by its field")
	case wholesaleSelector.MatchString(a.Selector):
		return errors.New("is wholesale: select the element that varies, not the whole page")
	case a.Field == "":
		if _, err := view.ParseSelector(a.Selector); err != nil {
			return fmt.Errorf("has a selector that is not valid CSS (%w); try it with document.querySelector in a browser's console", err)
		}
		return nil
	case len(a.Kinds) > 0:
		return errors.New("has kinds, which go with a selector; a field's name has its kind already")
	case !slices.Contains(Kinds(), Kind(kind)):
		return errors.New("does not name a field; copy a name from a report, such as text:#price")
	case Kind(kind) == Pixels:
		return errors.New("is wholesale: allow pixels with the selector of the element that varies")
	case target == "" || strings.Contains(target, "*") && unspecific.ReplaceAllString(target, "") == "":
		return errors.New("is wholesale: name the element or the request that varies")
	}
	return nil
}

// allowance is an entry during one comparison.
type allowance struct {
	Allow
	pattern *regexp.Regexp
	used    bool
}

type allowances []*allowance

func newAllowances(entries []Allow) (all allowances) {
	for _, entry := range entries {
		a := &allowance{Allow: entry}
		if entry.Selector == "" {
			a.pattern = regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(entry.Field), `\*`, ".*") + `(\[.*\])?$`)
		}
		all = append(all, a)
	}
	return all
}

// covering returns the entry that covers a field of an element with the given marks, or nil.
func (all allowances) covering(name string, kind Kind, marks []string) *allowance {
	for _, a := range all {
		if a.pattern != nil && a.pattern.MatchString(name) || a.pattern == nil && slices.Contains(a.Kinds, kind) && slices.Contains(marks, a.Selector) {
			return a
		}
	}
	return nil
}

// noteNoise counts an entry for noise as used if what it names is on the page, since its noise may not show in every run.
func (all allowances) noteNoise(root *evidence.Node) {
	for _, a := range all {
		if a.used || !a.isForNoise() {
			continue
		}
		kind, target, _ := strings.Cut(a.Field, ":")
		property := lastProperty.FindString(target)
		visitElements(root, func(at surroundings) {
			a.used = a.used || slices.Contains(at.marks, a.Selector) || a.pattern != nil && !Kind(kind).hasNoElement() && a.pattern.MatchString(kind+":"+at.place.label()+property)
		})
	}
}

var lastProperty = regexp.MustCompile(`\[[^[]*\]$`)

func (a Allow) isForNoise() bool {
	return a.Category == "time-random" || a.Category == "server-variation"
}

func (all allowances) unused() (entries []Allow) {
	for _, a := range all {
		if !a.used {
			entries = append(entries, a.Allow)
		}
	}
	return entries
}
