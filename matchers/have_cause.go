package matchers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/onsi/gomega/types"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/reports/gatereport"
)

// HaveCause succeeds if one cause satisfies every selector. A selector is AtLine, any matcher for a gate.Cause,
// or a gate.Kind, OfKind, OnTarget, AtCheckpoint or OfProperty, all of which one of the cause's fields must satisfy:
//
//	HaveCause(AtLine("src/cart.js", 12), gate.Text, HaveField("Summary", ContainSubstring("99 EUR")))
//
// If it finds none, and a selected field could not be read, it returns an error.
func HaveCause(selectors ...any) types.GomegaMatcher {
	var ofFields []any
	var ofCause []types.GomegaMatcher
	var words string
	for _, one := range selectors {
		_, selectsFields := one.(*selector)
		inner, isMatcher := one.(types.GomegaMatcher)
		if !isMatcher || selectsFields {
			ofFields = append(ofFields, one)
			continue
		}
		ofCause = append(ofCause, inner)
		if own, isOwn := one.(*matcher[gate.Cause]); isOwn {
			words += " " + own.name
		} else {
			words += " matching " + describe(inner)
		}
	}
	fields := newSelection("HaveCause", ofFields)
	wanted := fmt.Sprintf("cause%s%s", fields, words)
	return reportMatcher("HaveCause", func(r *gate.Report) (bool, error) {
		found, err := selectCauses(r, fields, ofCause)
		if err != nil || len(found) > 0 {
			return len(found) > 0, err
		}
		if unread, _ := fields.filter(r.Unobserved); len(unread) > 0 {
			return false, unjudged{leftOpen(r, fmt.Sprintf("HaveCause found no %s, but what was not read may hold one.\n%s", wanted, listEvidence(r)))}
		}
		return false, nil
	}, func(r *gate.Report, matched bool) string {
		if !matched {
			return fmt.Sprintf("Expected at least one %s, but this %s has none.\n%s", wanted, r.Verdict, listEvidence(r))
		}
		found, _ := selectCauses(r, fields, ofCause)
		return listCauses(r, found) + "Expected no " + wanted + "."
	})
}

func selectCauses(r *gate.Report, fields selection, matchers []types.GomegaMatcher) (found []gate.Cause, err error) {
	// A selector's mistake must show in a report that has no cause, too.
	if _, err := fields.filter(nil); err != nil {
		return nil, err
	}
	for _, c := range gatereport.Causes(r) {
		selected, err := fields.filter(gatereport.FieldsOf(r, c))
		rejects := func(m types.GomegaMatcher) bool {
			var matched bool
			matched, err = m.Match(c)
			return err != nil || !matched
		}
		if len(selected) > 0 && !slices.ContainsFunc(matchers, rejects) {
			found = append(found, c)
		}
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// AtLine selects the causes that were traced to a line, be it proven or suspected. file is the path in the report, or its last parts.
func AtLine(file string, line int) types.GomegaMatcher {
	words := fmt.Sprintf("at %s:%d", file, line)
	return &matcher[gate.Cause]{
		name: words,
		read: func(_ string, actual any) (*gate.Cause, error) { return read[gate.Cause]("AtLine", actual) },
		match: func(c *gate.Cause) (bool, error) {
			return c.Source != nil && c.Source.Line == line && strings.HasSuffix("/"+c.Source.File, "/"+file), nil
		},
		explain: func(c *gate.Cause, matched bool) string {
			return fmt.Sprintf("Expected the cause %s %sto be %s.", oneLine(c.Summary), not(matched), words)
		},
	}
}
