package matchers

import (
	"fmt"

	"github.com/onsi/gomega/types"

	"github.com/clonegate/clonegate/gate"
)

// HaveResidual succeeds if the sides differ in a field that satisfies every selector. A selector is a gate.Kind,
// OfKind, OnTarget, AtCheckpoint, OfProperty, or any matcher for a gate.Field:
//
//	HaveResidual(gate.Text, OnTarget("#price"), HaveField("Replay", "99 EUR"))
//
// If it finds none, and a selected field could not be read or the report's lists were cut short, it returns an error.
func HaveResidual(selectors ...any) types.GomegaMatcher {
	return haveField("HaveResidual", residual, selectors)
}

// HaveUnstable succeeds if one side's own passes disagree on a selected field. Selectors are as for HaveResidual.
func HaveUnstable(selectors ...any) types.GomegaMatcher {
	return haveField("HaveUnstable", unstable, selectors)
}

// HaveUnobserved succeeds if a selected field could not be read. Selectors are as for HaveResidual.
func HaveUnobserved(selectors ...any) types.GomegaMatcher {
	return haveField("HaveUnobserved", unobserved, selectors)
}

// HaveAllowed succeeds if an allow entry covered a selected field. Selectors are as for HaveResidual.
func HaveAllowed(selectors ...any) types.GomegaMatcher {
	return haveField("HaveAllowed", allowed, selectors)
}

// list names one of a report's lists of fields.
type list string

const (
	residual   list = "residual"
	unstable   list = "unstable"
	unobserved list = "unobserved"
	allowed    list = "allowed"
)

func (l list) of(r *gate.Report) []gate.Field {
	return map[list][]gate.Field{residual: r.Residual, unstable: r.Unstable, unobserved: r.Unobserved, allowed: r.Allowed}[l]
}

func haveField(name string, in list, selectors []any) types.GomegaMatcher {
	selected := newSelection(name, selectors)
	wanted := fmt.Sprintf("%s field%s", in, selected)
	return reportMatcher(name, func(r *gate.Report) (bool, error) {
		found, err := selected.filter(in.of(r))
		if err != nil || len(found) > 0 {
			return len(found) > 0, err
		}
		// A nested matcher may not cope with a field that has no values, and then it does not select it.
		if unread, _ := selected.filter(r.Unobserved); in == residual && len(unread) > 0 {
			return false, unjudged{leftOpen(r, fmt.Sprintf("%s found no %s, but what was not read may hold one.\n%s", name, wanted, listEvidence(r)))}
		}
		if r.Omitted > 0 && len(in.of(r)) > 0 {
			return false, unjudged{leftOpen(r, fmt.Sprintf("%s found no %s, but the report does not list every field.\n%s", name, wanted, listEvidence(r)))}
		}
		return false, nil
	}, func(r *gate.Report, matched bool) string {
		if !matched {
			evidence := listEvidence(r)
			if in == allowed || in == residual {
				evidence = listFields(r, string(in)+" field", in.of(r)) + evidence
			}
			return fmt.Sprintf("Expected at least one %s, but this %s has none.\n%s", wanted, r.Verdict, evidence)
		}
		found, _ := selected.filter(in.of(r))
		if len(found) == 0 {
			return "Expected no " + wanted + "."
		}
		text := fmt.Sprintf("%s%s\nExpected no %s.", divergence(r, found), coverageLine(r), wanted)
		if in == unstable || in == unobserved {
			return leftOpen(r, text)
		}
		return text
	})
}
