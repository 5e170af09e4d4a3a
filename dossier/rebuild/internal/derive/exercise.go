package derive

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/inputs"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
)

// exercise derives every scenario of one endpoint.
func (x *explorer) exercise(e *endpoint) {
	if x.stopped() || !e.works && (e.sample.Err != nil || e.sample.Status >= 500) {
		return
	}
	x.vary(e, variant{what: "a plain request", plain: true}).Raises += x.lacksGuard(e)
	if slices.ContainsFunc(e.fields(), func(field *inputs.Field) bool { return e.valid[field].origin != left }) {
		x.vary(e, variant{what: "other values", heldOut: true})
	}
	if !e.works {
		return
	}
	x.credentials(e)
	for _, field := range e.fields() {
		// With a session, what carries it is varied as a whole.
		carries := e.valid[nil].origin != left && (field.Place == inputs.Cookie || field.Place != inputs.Param && named(field, secretUse) && e.valid[field].origin == left)
		if !carries && (field.Place != inputs.Query || e.members == nil) {
			x.varyField(e, field)
		}
	}
	if e.members != nil {
		x.listings(e)
	}
	if e.takesBody() {
		x.bodies(e)
	}
	if !e.reads() {
		x.twice(e)
		x.preflight(e)
	}
}

// preflight asks what a browser would before it sends the request from another origin.
func (x *explorer) preflight(e *endpoint) {
	if !e.Inputs.Mentions("cors", "Access-Control-Allow") {
		return
	}
	d := x.draft()
	step := d.build(e, e.valid, 0, nil)
	asks := scenario.Object{{Key: "origin", Value: "https://example.com"}, {Key: "access-control-request-method", Value: e.method}}
	// It names no route, since its success is not the route's.
	x.keep(d, e, "a preflight", d.play(&scenario.Step{Method: "OPTIONS", Path: step.Path, Headers: asks}))
}

// varyField holds a test out only if a visible one gets the same answer, or no builder could know it.
func (x *explorer) varyField(e *endpoint, field *inputs.Field) {
	variants, shown := x.variants(e, field), map[string]bool{}
	for _, heldOut := range []bool{false, true} {
		for _, v := range variants {
			if v.heldOut != heldOut {
				continue
			}
			kept, answer := x.vary(e, v), ""
			for _, step := range kept.Steps {
				if response := kept.Runs[0].Responses[step]; !step.Setup && answer == "" && !response.Accepted() {
					answer = fmt.Sprint(response.Status, varying.ReplaceAllString(scenario.Spell(response.Body), ""))
				}
			}
			kept.HeldOut = heldOut && shown[answer]
			shown[answer] = true
		}
	}
}

func (x *explorer) vary(e *endpoint, v variant) *scenario.Scenario {
	d := x.draft()
	d.heldOut = v.heldOut
	n := d.firstSet()
	if maker := e.item(); maker != nil && !e.reads() {
		d.build(e, e.valid, n, nil) // Its item is made also when the request names another: a write to an unknown id must leave this one alone.
		n++
	}
	step := d.send(e, n, v.edits)
	x.lookAfter(d, e, step)
	d.risky = !e.reads() && (d.response(step).OK() || d.response(step).Status >= 500)
	kept := x.keep(d, e, v.what, step)
	kept.Filler = v.plain && len(v.edits) == 0 && !e.reads() && e.method != "DELETE" && d.response(step).OK()
	return kept
}

// lookAfter reads back what a write touched, whether or not it was accepted.
func (x *explorer) lookAfter(d *draft, e *endpoint, step *scenario.Step) {
	maker := e.item()
	if e.reader != nil && d.response(step).OK() {
		maker = e
	}
	if e.reads() || maker == nil || d.items[maker] == nil {
		return
	}
	undo := d.items[maker].Undo
	gone := e == maker.deleter && undo != nil && d.response(step).OK() && scenario.Equal(d.run.Resolve(step.Path), d.run.Resolve(undo.Path))
	if maker.reader != nil {
		read := d.response(d.send(maker.reader, 0, nil))
		gone = gone || e.method == "DELETE" && !read.OK()
	}
	if gone {
		d.items[maker].Undo = nil
	}
}

func (x *explorer) bodies(e *endpoint) {
	root := e.Inputs.Root(inputs.Body)
	x.vary(e, variant{what: "an empty object", edits: edits{root: scenario.Object{}}})
	x.vary(e, variant{what: "a field that it does not know", edits: edits{root: valueFunc(func(d *draft, n int) any {
		body, _ := d.build(e, e.valid, n, nil).Body.(scenario.Object)
		return body.With("unexpected", "extra")
	})}})
	if !e.Inputs.Form && e.Inputs.Mentions("urlencoded(") {
		d := x.draft()
		step := d.build(e, e.valid, 0, nil)
		step.Encoding = "form"
		x.lookAfter(d, e, d.finish(e, d.play(step)))
		x.keep(d, e, "a form", step)
	}
	if !e.Inputs.Form {
		d := x.draft()
		step := d.build(e, e.valid, 0, nil)
		step.Body, step.Encoding = `{"cut": `, "raw"
		x.keep(d, e, "broken JSON", d.finish(e, d.play(step)))
	}
}

// twice repeats a write: a duplicate, a toggle, a second delete.
func (x *explorer) twice(e *endpoint) {
	d := x.draft()
	d.risky = true
	maker := e.item()
	if e.method != "DELETE" || maker == nil || e != maker.deleter {
		d.send(e, 0, nil)
		step := d.send(e, 0, nil)
		x.lookAfter(d, e, step)
		x.keep(d, e, "the same request twice", step)
		x.duplicates(e, d.response(step))
		x.collisions(e)
		if maker != nil && e.method == "POST" && d.response(step).OK() {
			x.untilRefused(e)
		}
		return
	}
	// The older of two is deleted, so that removing just any one does not pass.
	older, newer := d.item(maker), d.make(maker, 1, nil)
	d.items[maker] = older
	x.lookAfter(d, e, d.send(e, 0, nil))
	for _, lister := range x.endpoints {
		if lister.members == maker {
			d.list(lister, x.isolate(lister))
		}
	}
	step := d.send(e, 0, nil)
	d.items[maker] = newer
	x.lookAfter(d, e, step)
	x.keep(d, e, "one of two, twice", step)
}

const maxRepeats = 12

// untilRefused repeats an action on one thing, to find a limit that only the app's state sets: stock, a quota.
func (x *explorer) untilRefused(e *endpoint) {
	d := x.draft()
	for i := range maxRepeats {
		step := d.send(e, i%heldOutSet, nil)
		if !d.response(step).OK() {
			x.lookAfter(d, e, step)
			x.keep(d, e, "repeats until it is refused", step)
			return
		}
		step.Setup = true
	}
	d.close()
}

// duplicates finds which field makes a second creation a conflict, and whether letter case counts.
func (x *explorer) duplicates(e *endpoint, second scenario.Response) {
	if second.OK() || e.method != "POST" {
		return
	}
	for _, field := range e.fields() {
		if field.Place == inputs.Body && e.kind(field) == "string" && e.valid[field].origin == madeUp {
			for _, what := range []string{"the same %s as another", "another's %s in capitals"} {
				d := x.draft()
				value := d.sent[d.make(e, 0, nil)][field]
				if strings.HasSuffix(what, "capitals") {
					value = capitals(value)
				}
				x.keep(d, e, strings.Replace(what, "%s", field.Name(), 1), d.send(e, 1, edits{field: value}))
			}
		}
	}
}

// collisions changes a thing to have another's value, which an app may check apart from creation.
func (x *explorer) collisions(e *endpoint) {
	maker := e.item()
	if maker == nil || !e.onItem() || e.method != "PUT" && e.method != "PATCH" {
		return
	}
	for _, field := range e.fields() {
		for _, theirs := range maker.fields() {
			origin := maker.valid[theirs].origin
			if field.Place != inputs.Body || theirs.Name() != field.Name() || e.kind(field) != "string" || origin != madeUp && origin != own || isPassword(field) {
				continue
			}
			d := x.draft()
			if maker.personal() {
				d.become(1)
			}
			value := d.sent[d.make(maker, 1, nil)][theirs]
			d.become(0)
			clear(d.items)
			step := d.send(e, 0, edits{field: value})
			x.lookAfter(d, e, step)
			x.keep(d, e, "another's "+field.Name(), step)
		}
	}
}

const observersPerWrite = 12

// observeEffects reads, writes and reads again, and keeps the pairs in which the write shows: a list, a count, a logout.
func (x *explorer) observeEffects(write *endpoint) {
	readers := x.working("GET")
	slices.SortStableFunc(readers, func(a, b *endpoint) int { return sharedPrefix(b.Path, write.Path) - sharedPrefix(a.Path, write.Path) })
	readers = slices.DeleteFunc(readers, func(read *endpoint) bool {
		maker := read.item()
		return read.Inputs.Random() && records(read.sample.Body) == nil || maker != nil && (read == maker.reader && write.item() == maker && write.onItem() || !write.needs(maker))
	})
	for _, read := range readers[:min(len(readers), observersPerWrite)] {
		d := x.draft()
		d.risky = true
		step := d.build(write, write.valid, 1, nil)
		before := d.response(d.list(read, nil))
		// An answer that changes by itself, such as a clock's, shows nothing about the write.
		steady := sameButForTimes(before.Body, d.run.Send(x.ctx, d.build(read, read.valid, 0, nil)).Body)
		d.finish(write, d.play(step))
		if maker := write.item(); maker != nil && write == maker.deleter && d.items[maker] != nil {
			d.items[maker].Undo = nil
		}
		after := d.response(d.list(read, nil))
		if write.method == "POST" && read.members == nil && (read.shape() == write.shape() || len(records(after.Body)) == len(records(before.Body))+1) && records(after.Body) != nil {
			read.members = write
		}
		if !steady || before.Status == after.Status && sameButForTimes(before.Body, after.Body) || read.Unpinned {
			d.close()
			continue
		}
		x.keep(d, write, "its effect on "+read.Name(), step)
	}
}

var timeOfDay = regexp.MustCompile(`\d?\d:\d\d:\d\d(\.\d+)?|\b1\d{9}(\d{3})?\b`)

func sameButForTimes(a, b any) bool {
	return timeOfDay.ReplaceAllString(scenario.Encode(a), "") == timeOfDay.ReplaceAllString(scenario.Encode(b), "")
}

const stepsPerWalk = 10

// walk sends a long sequence of valid requests by two people, on two things of each kind, and reads after each write.
func (x *explorer) walk(seed int) {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	all := slices.DeleteFunc(x.working("POST", "PUT", "PATCH", "DELETE"), func(e *endpoint) bool { return e.Unpinned || e.personal() })
	if len(all) == 0 {
		return
	}
	d, about := x.draft(), all[seed%len(all)]
	d.risky = true
	all = slices.DeleteFunc(all, func(e *endpoint) bool { return area(e.Path) != area(about.Path) && !about.needs(e) })
	var step *scenario.Step
	for range stepsPerWalk {
		e, changed := all[random.IntN(len(all))], edits{}
		for _, field := range e.fields() {
			if field.Place == inputs.Body && e.valid[field].origin == madeUp && random.IntN(4) == 0 && e.method != "POST" {
				changed[field] = omitted{}
			}
		}
		d.become(random.IntN(4) / 3)
		step = d.send(e, random.IntN(peopleSet), changed)
		x.lookAfter(d, e, step)
		if e.method == "DELETE" && e.onItem() && d.response(step).OK() {
			delete(d.items, e.item())
		}
		for _, lister := range x.working("GET") {
			if lister.members != nil && (lister.members == e || lister.members == e.item()) {
				d.list(lister, nil)
			}
		}
	}
	kept := x.keep(d, about, "mixed requests", step)
	kept.Name, kept.HeldOut, kept.Raises = fmt.Sprintf("sequence %d of mixed requests to %s", seed+1, area(about.Path)), true, ""
}
