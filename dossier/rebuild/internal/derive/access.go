package derive

import (
	"cmp"
	"regexp"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
)

// credentials tries a guarded endpoint without a session, with a forged one, in each other role, and on another person's data.
func (x *explorer) credentials(e *endpoint) {
	valid := e.valid[nil]
	if valid.origin == left {
		return
	}
	x.vary(e, variant{what: "no credentials", edits: edits{nil: omitted{}}})
	for i, suffix := range []string{"x", "-forged"} {
		x.vary(e, variant{what: "credentials that end in " + suffix, heldOut: i > 0, edits: edits{nil: valueFunc(func(d *draft, n int) any {
			header := valid.value(d, n).(scenario.Object)[0]
			return scenario.Object{{Key: header.Key, Value: scenario.Text{header.Value, suffix}}}
		})}})
	}
	tried := map[*role]bool{valid.role: true}
	for _, other := range x.sessionOptions(e) {
		if other.maker == valid.maker && other.kind == valid.kind && !tried[other.role] {
			tried[other.role] = true
			d := x.draft()
			x.keep(d, e, "the role "+cmp.Or(other.role, &role{name: "of a new account"}).name, d.finish(e, d.play(d.build(e, e.valid.with(nil, other), 0, nil))))
		}
	}
	maker := cmp.Or(e.item(), e.members)
	if maker == nil {
		return
	}
	d := x.draft()
	d.build(e, e.valid, 0, nil)
	made := d.item(maker)
	d.become(1)
	step := d.send(e, 1, nil)
	d.become(0)
	x.lookAfter(d, e, step)
	// What an administrator makes, or may see, is no person's own.
	isPrivate := valid.role == nil && (maker.personal() || maker.valid[nil].origin != left && maker.valid[nil].role == nil) && valid.maker.signsUp()
	shown := holdsText(d.response(step).Body, d.run.Resolve(d.mark(maker, made)))
	if kept := x.keep(d, e, "another person's data", step); isPrivate && d.response(step).Accepted() && (e.reads() && shown || !e.reads() && e.onItem()) {
		kept.Raises = dossier.OthersData
	}
}

// signsUp reports whether each person who comes through the endpoint has an account of their own.
func (e *endpoint) signsUp() bool {
	for _, pick := range e.valid {
		if pick.origin == madeUp || pick.origin == own {
			return true
		}
	}
	return false
}

var areaOf = regexp.MustCompile(`^(/api|/v\d+)*/[^/]*`)

// area is the part of the app that a path belongs to: /api/v1/books.
func area(path string) string { return areaOf.FindString(path) }

// lacksGuard finds an endpoint that takes anyone's request, while at least half of its like in its area do not.
func (x *explorer) lacksGuard(e *endpoint) string {
	guarded, open := 0, 0
	for _, other := range x.endpoints {
		switch {
		case area(other.Path) != area(e.Path) || other.reads() != e.reads() || other.works && other.personal():
		case other.guarded():
			guarded++
		case other.works:
			open++
		}
	}
	if e.works && !e.guarded() && !e.personal() && guarded >= open && !isPublic.MatchString(e.Path) {
		return dossier.MissingGuard
	}
	return ""
}

var isPublic = regexp.MustCompile(`(?i)forgot|reset|verify|refresh|log-?out|sign-?out|health`)

func (e *endpoint) guarded() bool {
	for field, pick := range e.valid {
		if pick.origin != left && (field == nil || named(field, secretUse) && pick.origin != madeUp) {
			return true
		}
	}
	return !e.works && e.sample.unauthorized()
}
