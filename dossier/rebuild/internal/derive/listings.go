package derive

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/inputs"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
)

var (
	pageSizeName = regexp.MustCompile(`(?i)^(limit|per_?page|page_?size|size|take|count|top|max)$`)
	positionName = regexp.MustCompile(`(?i)^(page|offset|skip|start)$`)
	orderName    = regexp.MustCompile(`(?i)^(sort_?)?(order|dir|direction)$`)
	sortName     = regexp.MustCompile(`(?i)^(sort|sort_?by|order_?by)$`)
)

// maxBulk is the most items that a test creates to fill a page.
const maxBulk = 101

func (e *endpoint) query() []*inputs.Field {
	return slices.DeleteFunc(e.fields(), func(field *inputs.Field) bool { return field.Place != inputs.Query })
}

func (e *endpoint) queryField(name *regexp.Regexp) *inputs.Field {
	for _, field := range e.query() {
		if named(field, name) {
			return field
		}
	}
	return nil
}

func (d *draft) list(e *endpoint, changed edits) *scenario.Step {
	step := d.build(e, e.valid, 0, changed)
	step.Paged = e.queryField(pageSizeName) != nil || e.queryField(positionName) != nil || e.Inputs.Mentions(".slice(", "limit", "LIMIT", "take:")
	return d.play(step)
}

// stock makes three items that differ, and puts the second through the actions that change its state.
func (x *explorer) stock(d *draft, maker *endpoint, acted bool) {
	first := d.firstSet()
	for i := range 3 {
		d.make(maker, first+i, nil)
		for _, action := range x.endpoints {
			if acted && i == 1 && action.works && !action.Unpinned && action.item() == maker && !action.reads() && action.method != "DELETE" && action.reader == nil {
				d.send(action, first+1, nil).Setup = true
			}
		}
	}
}

// listings tests a list's filters, order and pages on items of the test's own.
func (x *explorer) listings(e *endpoint) {
	trial := x.draft()
	x.stock(trial, e.members, true)
	acted := !trial.broken()
	trial.close()
	isolating := x.isolate(e)

	ask := func(v variant) {
		d := x.draft()
		d.heldOut = v.heldOut
		x.stock(d, e.members, acted)
		changed := edits{}
		maps.Copy(changed, isolating)
		if position := e.queryField(positionName); position != nil && v.edits[position] != nil {
			d.list(e, changed) // A page is a stretch of this.
			if size := e.queryField(pageSizeName); size != nil {
				changed[size] = 2.0
			}
		}
		maps.Copy(changed, v.edits)
		x.keep(d, e, v.what, d.list(e, changed))
	}
	ask(variant{what: "three items"})
	ask(variant{what: "three other items", heldOut: true})
	for _, field := range e.query() {
		for _, v := range slices.Concat(x.variants(e, field), x.filters(e, field)) {
			ask(v)
		}
	}
	x.fullPages(e, isolating)
}

// isolate finds a query that shows only the test's own items, or failing that, as many as it can.
func (x *explorer) isolate(e *endpoint) edits {
	for _, field := range e.query() {
		if kindOf(field) == "number" || len(field.Choices) > 0 {
			continue
		}
		d := x.draft()
		d.make(e.members, 0, nil)
		own := records(d.response(d.list(e, edits{field: scenario.Text{scenario.Tag{}}})).Body)
		none := records(d.response(d.list(e, edits{field: "nothing-has-this"})).Body)
		if d.close(); len(own) == 1 && len(none) == 0 {
			if e.queryField(pageSizeName) == nil && e.queryField(positionName) == nil {
				return nil // Nothing hides its own items, and the plain request is the better test.
			}
			return edits{field: scenario.Text{scenario.Tag{}}}
		}
	}
	return nil
}

// filters are the values of a query field that pick among the stocked items.
func (x *explorer) filters(e *endpoint, field *inputs.Field) []variant {
	v := &variator{explorer: x, e: e, field: field}
	key := strings.ToLower(field.Key())
	var sentChoices []any
	for _, sent := range e.members.fields() {
		if sent.Place != inputs.Body || e.members.valid[sent].origin == left || !strings.Contains(key, inputs.Stem(sent.Key())) {
			continue
		}
		sentChoices = append(sentChoices, sent.Choices...)
		for n := range 2 {
			v.add(fmt.Sprintf("as item %d has it", n+1), valueFunc(func(d *draft, _ int) any {
				value := e.members.valid[sent].value(d, n)
				if items, ok := value.([]any); ok && len(items) > 0 {
					return items[0]
				}
				return value
			}))
		}
	}
	switch sort := e.queryField(sortName); {
	case len(v.all) > 0 && len(sentChoices) > 0: // It filters by a choice, and does not search.
		for _, choice := range sentChoices {
			v.set(choice)
		}
	case named(field, sortName) && len(field.Choices) == 0:
		for _, sent := range e.members.fields() {
			v.set(sent.Key())
		}
	case named(field, orderName) && sort != nil:
		for _, by := range sort.Choices {
			for _, direction := range []string{"asc", "desc"} {
				v.add(direction+" by "+scenario.Spell(by), direction).edits[sort] = by
			}
		}
	case kindOf(field) == "string" && len(field.Choices) == 0:
		v.add("matching all its items", scenario.Text{scenario.Tag{}})
		v.add("matching one item", scenario.Text{label(2) + " ", scenario.Tag{}})
		v.add("matching one item but for letter case", scenario.Text{strings.ToUpper(label(2)) + " ", scenario.Tag{}})
		v.add("matching the middle of one item", scenario.Text{label(heldOutSet + 1)[2:] + " ", scenario.Tag{}}).heldOut = true
		v.set("nothing-has-this")
		v.add("with a wildcard", scenario.Text{"%", scenario.Tag{}})
	case kindOf(field) == "boolean" || slices.Contains(field.Choices, any("true")) || slices.Contains(field.Choices, any("false")):
		v.set("true")
		v.set("false")
	}
	return v.all
}

// fullPages creates more than a page holds, to find the default size and its cap.
func (x *explorer) fullPages(e *endpoint, isolating edits) {
	size := e.queryField(pageSizeName)
	if size == nil {
		return
	}
	most := slices.Max(append([]float64{20}, slices.DeleteFunc(slices.Clone(size.Limits), func(bound float64) bool { return bound >= maxBulk })...))
	d := x.draft()
	numbered := edits{}
	for _, field := range e.members.fields() {
		if field.Place == inputs.Body && e.members.valid[field].origin == madeUp && len(field.Patterns) == 0 && formatOf(field) != "url" {
			if text, ok := e.members.valid[field].value(d, 0).(scenario.Text); ok {
				numbered[field] = scenario.Text{scenario.Turn{}, text}
			}
		}
	}
	bulk := d.build(e.members, e.members.valid, 0, numbered)
	bulk.Repeat, bulk.Setup = int(min(most, maxBulk-1))+1, true
	d.play(bulk)
	var step *scenario.Step
	for _, asked := range []any{omitted{}, most, most + 1} {
		changed := edits{size: asked}
		maps.Copy(changed, isolating)
		step = d.list(e, changed)
		step.Counted = true
	}
	x.keep(d, e, "more items than a page holds", step)
}
