package gatereport

import (
	"fmt"
	"slices"

	"github.com/clonegate/clonegate/gate"
)

// fieldList is one of a report's lists, under its name in JSON.
type fieldList struct {
	name, heading string
	fields        []gate.Field
}

// fieldLists gives the lists in the order that every report shows them, the gravest first.
func fieldLists(r *gate.Report) []fieldList {
	return []fieldList{
		{"residual", "Differences", r.Residual},
		{"unstable", "Unstable: one side's own passes disagree", r.Unstable},
		{"unobserved", "Not observed", r.Unobserved},
		{"allowed", "Allowed", r.Allowed},
		{"perturbed", "Perturbed by clonegate itself", r.Perturbed},
	}
}

// causeGroup is a field, and those that probably follow from it.
type causeGroup struct {
	cause     gate.Field
	followers []gate.Field
}

// groupByCause drops no field: one whose cause is not in the list stands alone.
func groupByCause(fields []gate.Field) (groups []causeGroup) {
	for _, f := range fields {
		if at := slices.IndexFunc(groups, func(g causeGroup) bool { return f.Follows != "" && g.cause.Field == f.Follows }); at >= 0 {
			groups[at].followers = append(groups[at].followers, f)
		} else {
			groups = append(groups, causeGroup{cause: f})
		}
	}
	return groups
}

// sideNames says what a field's two values are of.
func sideNames(r *gate.Report, f gate.Field) (live, replay string) {
	switch f.Control {
	case gate.HooksControl:
		return "plain", "hooked"
	case gate.ClockControl:
		return "driven", "left alone"
	}
	return r.Sides.Live.Name, r.Sides.Replay.Name
}

func gateNotes(r *gate.Report) []string {
	notes := slices.Clone(r.Notes)
	for _, entry := range r.UnusedAllows {
		notes = append(notes, fmt.Sprintf("the allow entry for %s covered nothing; remove it if the difference is gone", entry.Field+entry.Selector))
	}
	return notes
}
