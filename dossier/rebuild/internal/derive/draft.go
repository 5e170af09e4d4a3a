package derive

import (
	"cmp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/inputs"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
)

// omitted is the value of a field that is left out.
type omitted struct{}

// edits replace fields of a valid request. The nil key stands for the session's headers.
type edits map[*inputs.Field]any

// draft is a scenario in the making. Each step is sent as it is added, so the next can depend on the answer.
type draft struct {
	x     *explorer
	run   *scenario.Run
	steps []*scenario.Step
	sent  map[*scenario.Step]edits
	// items holds the step that made the thing which requests now address, by its maker, and lists a list that shows it.
	items map[*endpoint]*scenario.Step
	lists map[*scenario.Step]*scenario.Step
	// person is who now sends requests, of all the people so far. accounts are the steps that signed each one up and in.
	person   person
	people   []person
	accounts map[[2]any]*scenario.Step
	// risky is set once the app may have stored something odd.
	risky, heldOut bool
}

type person struct {
	number int
	role   *role
}

func (x *explorer) draft() *draft {
	return &draft{
		x: x, run: scenario.NewRun(x.App.Address()), sent: map[*scenario.Step]edits{}, items: map[*endpoint]*scenario.Step{},
		lists: map[*scenario.Step]*scenario.Step{}, accounts: map[[2]any]*scenario.Step{},
	}
}

// close removes what the draft made. If a request got no answer, it starts the app again and returns false.
func (d *draft) close() bool {
	if d.run.Undo(d.x.ctx, d.steps); d.run.Unanswered() {
		d.x.restart()
	}
	return !d.run.Unanswered()
}

// become has later requests come from another person, and returns the last one.
func (d *draft) become(number int) (last int) {
	last, d.person.number = d.person.number, number
	return last
}

func (d *draft) response(step *scenario.Step) scenario.Response { return d.run.Responses[step] }

func (d *draft) broken() bool {
	return slices.ContainsFunc(d.steps, func(step *scenario.Step) bool {
		return step.Setup && !d.response(step).OK() || slices.ContainsFunc(step.Path, func(part any) bool { return d.run.Resolve(part) == nil })
	})
}

func (d *draft) play(step *scenario.Step) *scenario.Step {
	if !d.run.Unanswered() && !d.x.stopped() {
		d.steps = append(d.steps, step)
		d.run.Send(d.x.ctx, step)
	}
	return step
}

// send makes the request with the nth set of valid values and the edits, after whatever it needs.
func (d *draft) send(e *endpoint, n int, changed edits) *scenario.Step {
	return d.finish(e, d.play(d.build(e, e.valid, n, changed)))
}

// finish notes what a step has made, and how to remove it.
func (d *draft) finish(e *endpoint, step *scenario.Step) *scenario.Step {
	response := d.response(step)
	if !response.Accepted() || e.reads() || e.method == "DELETE" || e.method != "POST" && e.item() != nil {
		return step
	}
	d.items[e] = step
	if path := findKey(response.Body, scenario.IsIdentity); path != nil {
		step.ID = scenario.Ref{Step: step, Path: path}
	}
	// Deleting an account may take a login, and that would take another account.
	if e.deleter != nil && (!e.personal() || e.deleter.valid[nil].origin == left) {
		step.Undo = d.build(e.deleter, e.deleter.valid, 0, nil)
	}
	return step
}

// make adds a step that is there only for what it creates.
func (d *draft) make(e *endpoint, n int, changed edits) *scenario.Step {
	step := d.send(e, n, changed)
	step.Setup, d.items[e] = true, step
	return step
}

func (d *draft) item(maker *endpoint) *scenario.Step {
	if d.items[maker] == nil && maker.personal() {
		d.items[maker] = d.account(maker)
	} else if d.items[maker] == nil {
		d.make(maker, d.firstSet(), nil)
	}
	return d.items[maker]
}

func (d *draft) listedAfter(step *scenario.Step, lister *endpoint) *scenario.Step {
	if d.lists[step] == nil {
		d.lists[step] = d.list(lister, nil)
		d.lists[step].Setup = true
	}
	return d.lists[step]
}

func (d *draft) firstSet() int {
	if d.heldOut {
		return heldOutSet
	}
	return 0
}

// account signs the current person up or in, once.
func (d *draft) account(e *endpoint) *scenario.Step {
	if !slices.Contains(d.people, d.person) {
		d.people = append(d.people, d.person)
	}
	key := [2]any{d.person, e}
	if d.accounts[key] == nil {
		addressed, changed := d.items[e], edits{}
		for field, pick := range cmp.Or(d.person.role, &role{}).picks {
			if slices.Contains(e.slots(), field) {
				changed[field] = pick.value
			}
		}
		d.accounts[key] = d.make(e, peopleSet+slices.Index(d.people, d.person), changed)
		d.items[e] = addressed
	}
	return d.accounts[key]
}

// build makes a request without sending it. The steps that it needs are sent.
func (d *draft) build(e *endpoint, picked picks, n int, changed edits) *scenario.Step {
	defer func(outer *role) { d.person.role = outer }(d.person.role)
	if picked[nil].origin != left {
		d.person.role = picked[nil].role
	}
	values := edits{}
	for _, field := range slices.Concat([]*inputs.Field{nil, e.Inputs.Root(inputs.Body)}, e.Inputs.Fields()) {
		value, isChanged := changed[field]
		if !isChanged {
			value = picked[field].value
		}
		if lazy, isLazy := value.(valueFunc); !isLazy {
			values[field] = value
		} else if lazy != nil {
			values[field] = lazy(d, n)
		}
	}
	step := &scenario.Step{Route: e.Name(), Method: e.method, Collection: e.collection()}
	for i, literal := range Parameter.Split(e.Path, -1) {
		if step.Path = append(step.Path, literal); i < len(e.params) {
			step.Path = append(step.Path, values[e.params[i]])
		}
	}
	step.Query, _ = values.compose(e.Inputs.Root(inputs.Query)).(scenario.Object)
	step.Headers, _ = values.compose(e.Inputs.Root(inputs.Header)).(scenario.Object)
	if cookies, _ := values.compose(e.Inputs.Root(inputs.Cookie)).(scenario.Object); len(cookies) > 0 {
		var header scenario.Text
		for _, cookie := range cookies {
			header = append(header, "; ", cookie.Key+"=", cookie.Value)
		}
		step.Headers = step.Headers.With("cookie", header[1:])
	}
	credentials, _ := values[nil].(scenario.Object)
	for _, header := range credentials {
		step.Headers = step.Headers.With(header.Key, header.Value)
	}
	body, _ := values.compose(e.Inputs.Root(inputs.Body)).(scenario.Object)
	if !e.reads() && (len(body) > 0 || e.takesBody()) {
		if step.Body, step.Encoding = append(scenario.Object{}, body...), "json"; e.Inputs.Form {
			step.Encoding = "form"
		}
	}
	d.sent[step] = values
	return step
}

func (v edits) compose(field *inputs.Field) any {
	if value, ok := v[field]; ok {
		return value
	}
	object := scenario.Object{}
	for _, child := range field.Children {
		value := v.compose(child)
		switch _, absent := value.(omitted); {
		case child.Path[len(field.Path)] != inputs.Element:
			if !absent {
				object = append(object, scenario.Member{Key: child.Path[len(field.Path)], Value: value})
			}
		case absent:
			return value
		default:
			return []any{value}
		}
	}
	if len(object) == 0 {
		return omitted{}
	}
	return object
}

func (e *endpoint) takesBody() bool {
	return slices.ContainsFunc(e.fields(), func(field *inputs.Field) bool { return field.Place == inputs.Body })
}

// item returns the maker of the thing that the path's last parameter names, if a test can make one.
func (e *endpoint) item() *endpoint {
	if len(e.params) == 0 {
		return nil
	}
	return e.valid[e.params[len(e.params)-1]].maker
}

// kind is the JSON type that the field was accepted with, or else the one that is expected.
func (e *endpoint) kind(field *inputs.Field) string {
	if expected := kindOf(field); len(field.Children) > 0 || field.Place != inputs.Body {
		return expected
	}
	return cmp.Or(e.valid[field].kind, kindOf(field))
}

// onItem reports whether the path ends with the thing itself, as /notes/:id does and /notes/:id/tags does not.
func (e *endpoint) onItem() bool { return strings.HasSuffix(e.shape(), ":") }

func (e *endpoint) collection() string {
	if maker := e.item(); maker != nil && (e.onItem() || e.reader == nil && e.deleter == nil && !e.reads()) {
		return maker.shape()
	}
	if e.members != nil {
		return e.members.shape()
	}
	return e.shape()
}

// findKey returns the path, from a response's top, of the shallowest scalar outside arrays whose key is wanted.
func findKey(body any, wanted func(string) bool) []any {
	var best []any
	scenario.Walk(body, scenario.Ref{Path: []any{"body"}}, func(value any, at scenario.Ref) {
		inArray := slices.ContainsFunc(at.Path, func(step any) bool { _, ok := step.(int); return ok })
		if isScalar(value) && !inArray && len(at.Path) > 1 && wanted(at.Key()) && (best == nil || len(at.Path) < len(best)) {
			best = at.Path
		}
	})
	return best
}

func isScalar(value any) bool {
	switch value.(type) {
	case string, float64:
		return true
	}
	return false
}

// records returns the first array of objects in a body.
func records(body any) []any {
	var found []any
	scenario.Walk(body, scenario.Ref{}, func(value any, _ scenario.Ref) {
		if items, ok := value.([]any); ok && found == nil && len(items) > 0 {
			if _, ok := items[0].(scenario.Object); ok {
				found = items
			}
		}
	})
	return found
}
