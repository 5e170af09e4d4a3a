package matchers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/onsi/gomega/format"
	"github.com/onsi/gomega/types"

	"github.com/clonegate/clonegate/gate"
)

// OfKind selects the fields of any of these kinds. For one kind, the gate.Kind itself will do.
func OfKind(kinds ...gate.Kind) types.GomegaMatcher {
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = string(kind)
	}
	return fieldMatcher("of kind "+strings.Join(names, " or "), func(f *gate.Field) (bool, error) {
		return slices.Contains(kinds, f.Kind), nil
	}, checkKinds(kinds))
}

// OnTarget selects fields by their element or request. target is the whole string or a matcher for it.
func OnTarget(target any) types.GomegaMatcher {
	return textSelector("OnTarget", "on", target, func(f *gate.Field) []string { return []string{f.Target} })
}

// AtCheckpoint selects the fields that had their verdict at a checkpoint, first or later.
// checkpoint is the whole name or a matcher for it.
func AtCheckpoint(checkpoint any) types.GomegaMatcher {
	return textSelector("AtCheckpoint", "at", checkpoint, func(f *gate.Field) []string { return append([]string{f.Checkpoint}, f.Checkpoints...) })
}

// OfProperty selects fields by their CSS property, attribute or the like. property is the whole name or a matcher for it.
func OfProperty(property any) types.GomegaMatcher {
	return textSelector("OfProperty", "of property", property, func(f *gate.Field) []string { return []string{f.Property} })
}

// selector is a matcher of fields that may be known to be wrong before it sees one. A list with
// no fields would otherwise hide the mistake, and NotTo would pass.
type selector struct {
	matcher[gate.Field]
	mistake error
}

func fieldMatcher(words string, match func(*gate.Field) (bool, error), mistake error) *selector {
	if mistake != nil {
		match = func(*gate.Field) (bool, error) { return false, mistake }
	}
	return &selector{mistake: mistake, matcher: matcher[gate.Field]{
		name: words, read: func(_ string, actual any) (*gate.Field, error) { return read[gate.Field]("a field selector", actual) }, match: match,
		explain: func(f *gate.Field, matched bool) string {
			return fmt.Sprintf("Expected the field %s %sto be %s.", oneLine(f.Field), not(matched), words)
		},
	}}
}

func checkKinds(kinds []gate.Kind) error {
	if len(kinds) == 0 {
		return misuse("OfKind needs at least one of %v", gate.Kinds())
	}
	for _, kind := range kinds {
		if !slices.Contains(gate.Kinds(), kind) {
			return misuse("%q is no kind of field; give one of %v", kind, gate.Kinds())
		}
	}
	return nil
}

func textSelector(name, preposition string, want any, texts func(*gate.Field) []string) *selector {
	switch want := want.(type) {
	case string:
		return fieldMatcher(fmt.Sprintf("%s %q", preposition, want), func(f *gate.Field) (bool, error) { return slices.Contains(texts(f), want), nil }, nil)
	case types.GomegaMatcher:
		return fieldMatcher(preposition+" "+describe(want), func(f *gate.Field) (bool, error) {
			for _, text := range texts(f) {
				if matched, err := want.Match(text); matched || err != nil {
					return matched, err
				}
			}
			return false, nil
		}, nil)
	}
	return fieldMatcher(name, nil, misuse("%s needs a string or a matcher, but was given %T", name, want))
}

// describe shows a matcher from elsewhere on one line.
func describe(m types.GomegaMatcher) string {
	_, settings, _ := strings.Cut(format.Object(m, 0), ">: ")
	name := fmt.Sprintf("%T", m)
	name = strings.TrimSuffix(name[strings.LastIndex(name, ".")+1:], "Matcher")
	return oneLine(name + strings.Join(strings.Fields(settings), " "))
}

// selection is the selectors given to one matcher. A field must satisfy them all.
type selection []*selector

func newSelection(name string, given []any) selection {
	all := make(selection, len(given))
	for i, one := range given {
		switch one := one.(type) {
		case *selector:
			all[i] = one
		case gate.Kind:
			all[i] = OfKind(one).(*selector)
		case types.GomegaMatcher:
			all[i] = fieldMatcher("matching "+describe(one), func(f *gate.Field) (bool, error) { return one.Match(*f) }, nil)
		default:
			all[i] = fieldMatcher(name, nil, misuse(
				"%s cannot select by the %T %#[2]v; give a gate.Kind, OnTarget, AtCheckpoint, OfProperty or a matcher for a gate.Field", name, one))
		}
	}
	return all
}

func (s selection) filter(fields []gate.Field) ([]gate.Field, error) {
	selected := fields
	for _, one := range s {
		if one.mistake != nil {
			return nil, one.mistake
		}
		var kept []gate.Field
		for _, f := range selected {
			matched, err := one.match(&f)
			if err != nil {
				return nil, err
			}
			if matched {
				kept = append(kept, f)
			}
		}
		selected = kept
	}
	return selected, nil
}

func (s selection) String() (words string) {
	for _, one := range s {
		words += " " + one.name
	}
	return words
}
