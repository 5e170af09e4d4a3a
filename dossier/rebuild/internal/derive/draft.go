package derive

import (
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
	// items holds the step that made the thing which requests now address, by its maker.
	items map[*endpoint]*scenario.Step
	// accounts and logins are those of the current person.
	accounts map[*endpoint]*scenario.Step
	logins   map[*session]*scenario.Step
	person   int
	// risky is set once the app may have stored something odd.
	risky, heldOut bool
}

func (x *explorer) draft() *draft {
	d := &draft{x: x, run: scenario.NewRun(x.app.URL), items: map[*endpoint]*scenario.Step{}}
	d.become(0)
	return d
}

// become has later requests come from another person.
func (d *draft) become(person int) {
	d.person, d.accounts, d.logins = person, map[*endpoint]*scenario.Step{}, map[*session]*scenario.Step{}
}

func (d *draft) response(step *scenario.Step) scenario.Response { return d.run.Responses[step] }

func (d *draft) unanswered() bool {
	return slices.ContainsFunc(d.steps, func(step *scenario.Step) bool { return d.response(step).Err != nil })
}

func (d *draft) broken() bool {
	return slices.ContainsFunc(d.steps, func(step *scenario.Step) bool { return step.Setup && !d.response(step).OK() })
}

func (d *draft) play(step *scenario.Step) *scenario.Step {
	if !d.unanswered() && !d.x.stopped() {
		d.steps = append(d.steps, step)
		d.run.Send(d.x.ctx, step)
	}
	return step
}

// send makes the request with the nth set of valid values and the edits, after whatever it needs.
func (d *draft) send(e *endpoint, n int, changed edits) *scenario.Step {
	return d.finish(e, d.build(e, e.valid, n, changed))
}

func (d *draft) finish(e *endpoint, step *scenario.Step) *scenario.Step {
	response := d.response(d.play(step))
	if !response.OK() || e.reads() || e.method == "DELETE" || e.method != "POST" && e.item() != nil {
		return step
	}
	d.items[e] = step
	if path := findKey(response.Body, scenario.IsIdentity); path != nil {
		step.ID = scenario.Ref{Step: step, Path: path}
	}
	// Deleting an account may take a login, and that would take another account.
	if e.deleter != nil && step.Repeat == 0 && (!e.registers() || e.deleter.valid[0] == 0) {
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
	if d.items[maker] == nil {
		d.make(maker, d.firstSet(), nil)
	}
	return d.items[maker]
}

func (d *draft) firstSet() int {
	if d.heldOut {
		return heldOutSet
	}
	return 0
}

func (d *draft) account(registrar *endpoint) *scenario.Step {
	if d.accounts[registrar] == nil {
		addressed := d.items[registrar]
		d.accounts[registrar] = d.make(registrar, peopleSet+d.person, nil)
		d.items[registrar] = addressed
	}
	return d.accounts[registrar]
}

func (d *draft) login(s *session) *scenario.Step {
	if d.logins[s] == nil {
		if s.registers {
			d.logins[s] = d.account(s.issuer)
		} else {
			d.logins[s] = d.play(d.build(s.issuer, s.choice, peopleSet+d.person, nil))
			d.logins[s].Setup = true
		}
	}
	return d.logins[s]
}

// build makes a request without sending it. The steps that it needs are sent.
func (d *draft) build(e *endpoint, picks choice, n int, changed edits) *scenario.Step {
	values := edits{}
	for i, slot := range e.slots {
		if _, ok := changed[slot.field]; !ok {
			values[slot.field] = slot.options[picks[i]].value(d, n)
		}
	}
	for field, value := range changed {
		if lazy, ok := value.(valueFunc); ok {
			value = lazy(d, n)
		}
		values[field] = value
	}
	step := &scenario.Step{Route: e.Name(), Method: e.method, Collection: e.collection()}
	for i, literal := range Parameter.Split(e.Path, -1) {
		if step.Path = append(step.Path, literal); i < len(e.params) {
			step.Path = append(step.Path, values[e.params[i]])
		}
	}
	roots := e.Inputs.Roots
	step.Query, _ = values.compose(roots[inputs.Query]).(scenario.Object)
	step.Headers, _ = values.compose(roots[inputs.Header]).(scenario.Object)
	if cookies, _ := values.compose(roots[inputs.Cookie]).(scenario.Object); len(cookies) > 0 {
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
	if e.takesBody() {
		if step.Body, step.Encoding = values.compose(roots[inputs.Body]), "json"; e.Inputs.Form {
			step.Encoding = "form"
		}
	}
	return step
}

func (v edits) compose(field *inputs.Field) any {
	if value, ok := v[field]; ok {
		return value
	}
	if len(field.Path) > 0 && len(field.Children) == 0 {
		return omitted{}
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
	return object
}

func (e *endpoint) takesBody() bool {
	return !e.reads() && e.Inputs.ReadsBody && (e.method != "DELETE" || len(e.Inputs.Roots[inputs.Body].Children) > 0)
}

// item returns the maker of the thing that the path's last parameter names, if a test can make one.
func (e *endpoint) item() *endpoint {
	if len(e.params) == 0 {
		return nil
	}
	return e.pick(e.params[len(e.params)-1]).maker
}

func (e *endpoint) pick(field *inputs.Field) option {
	for i, slot := range e.slots {
		if slot.field == field && i < len(e.valid) {
			return slot.options[e.valid[i]]
		}
	}
	return option{origin: left}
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
