package derive

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/inputs"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
	"github.com/clonegate/clonegate/internal/sys/progress"
)

const (
	maxAttempts = 150
	maxSearch   = 15 * time.Second
	rounds      = 3
)

// learn finds a valid request for each endpoint. One that fails may succeed in a later
// round, once a login or the thing that it refers to can be made.
func (x *explorer) learn() {
	order := slices.Clone(x.endpoints)
	slices.SortStableFunc(order, func(a, b *endpoint) int { return cmp.Compare(a.turn(), b.turn()) })
	tried := map[*endpoint]int{}
	for range rounds {
		for _, e := range order {
			if e.works || x.stopped() {
				continue
			}
			best := e.valid
			before := e.slots
			if x.plan(e); tried[e] == e.countOptions() {
				e.slots, e.valid = before, best
				continue
			}
			tried[e] = e.countOptions()
			progress.Report(x.ctx, "finding a request that %s accepts", e.Name())
			x.search(e)
			x.connect(e)
		}
	}
	for _, e := range x.endpoints {
		switch denied := x.app.Denied().Connections; {
		case e.works:
		case e.sample.Err != nil:
			e.Note("It did not answer.%s", deniedHint(denied))
		case e.sample.Status >= 500:
			e.Note("It answered %d to every request that was tried.%s", e.sample.Status, deniedHint(denied))
		default:
			e.Note("No request that it accepts was found; the best got %d. Only its refusals are tested.", e.sample.Status)
		}
	}
}

func deniedHint(denied []string) string {
	if len(denied) == 0 {
		return ""
	}
	return " The app was denied a connection to " + strings.Join(denied, ", ") + "."
}

// turn orders endpoints so that what others need comes first.
func (e *endpoint) turn() int {
	turn := 10*len(e.params) + map[string]int{"GET": 0, "POST": 4, "PUT": 6, "PATCH": 7, "DELETE": 9}[e.method]
	fields := e.Inputs.Roots[inputs.Body].Descendants()
	switch {
	case e.method == "PUT" && e.onItem():
		turn -= 7
	case e.method != "POST":
	case loginPath.MatchString(e.Path):
		turn -= 5
	case slices.ContainsFunc(fields, func(field *inputs.Field) bool { return named(field, passwordName) }):
		turn -= 6
	case slices.ContainsFunc(fields, func(field *inputs.Field) bool { return named(field, reference) }):
		turn++
	}
	return turn
}

func (e *endpoint) countOptions() int {
	count := 0
	for _, slot := range e.slots {
		count += len(slot.options)
	}
	return count
}

type attempt struct {
	choice   choice
	response scenario.Response
}

// closeness ranks a refusal by how far the request got.
func (a attempt) closeness() int {
	status := a.response.Status
	if status >= 300 && status < 400 {
		status = 401
	}
	rank := map[int]int{0: -1, 401: 1, 403: 2, 404: 3, 400: 4, 422: 4, 409: 5}[status]
	return rank*100_000 - min(len(scenario.Encode(a.response.Body)), 99_999)
}

// LeadsToLogin reports whether a redirect to this location turns the caller away.
func LeadsToLogin(location string) bool { return loginPath.MatchString(location) }

func accepted(response scenario.Response) bool {
	return response.OK() && (response.Status < 300 || !loginPath.MatchString(response.Header("location")))
}

var digits = regexp.MustCompile(`\d+`)

// search changes one slot at a time, and goes on from each refusal that it has not seen before.
func (x *explorer) search(e *endpoint) {
	var open []attempt
	seen, deadline, attempts := map[string]bool{}, time.Now().Add(maxSearch), 0
	best := attempt{}
	try := func(picks choice) (done bool) {
		if seen[fmt.Sprint(picks)] {
			return false
		}
		seen[fmt.Sprint(picks)] = true
		tried := x.attempt(e, picks)
		if best.choice == nil || accepted(tried.response) || tried.closeness() > best.closeness() {
			best = tried
		}
		refusal := scenario.Spell(tried.response.Body)
		if refusal = fmt.Sprint(tried.response.Status, digits.ReplaceAllString(scenario.AnyTag.ReplaceAllString(refusal, ""), "")); !seen[refusal] {
			seen[refusal], open = true, append(open, tried)
		}
		if attempts++; tried.response.Err != nil {
			attempts += maxAttempts / 8 // Each costs a restart.
		}
		return accepted(tried.response) || attempts > maxAttempts || time.Now().After(deadline) || x.stopped()
	}
	done := slices.ContainsFunc(e.starts(make(choice, len(e.slots))), try)
	for !done && len(open) > 0 {
		slices.SortStableFunc(open, func(a, b attempt) int { return cmp.Compare(b.closeness(), a.closeness()) })
		from := open[0]
		open = open[1:]
		queued := len(open)
		for _, picks := range e.neighbours(from) {
			if done = try(picks); done {
				break
			}
			if len(open) > queued && open[len(open)-1].closeness() > from.closeness()+50_000 {
				open = append(open, from) // A later stage was reached: follow that first.
				break
			}
		}
	}
	e.valid, e.sample, e.works = best.choice, best.response, accepted(best.response)
}

func (x *explorer) attempt(e *endpoint, picks choice) attempt {
	d := x.draft()
	response := d.response(d.play(d.build(e, picks, 0, nil)))
	if d.run.Undo(x.ctx, d.steps); d.unanswered() {
		x.restart()
	}
	return attempt{picks, response}
}

// starts are the choices that change many slots at once: a login needs its name and its password to agree.
func (e *endpoint) starts(base choice) []choice {
	prefer := func(from origin, nth int) choice {
		picks := slices.Clone(base)
		for i, slot := range e.slots {
			var fitting []int
			for at, option := range slot.options {
				if option.origin == from && slot.field != nil && slot.field.Place == inputs.Body {
					fitting = append(fitting, at)
				}
			}
			if nth < len(fitting) {
				picks[i] = fitting[nth]
			}
		}
		return picks
	}
	if loginPath.MatchString(e.Path) {
		return []choice{prefer(ownLogin, 0), prefer(literal, 0), prefer(known, 0), prefer(known, 1), prefer(known, 2), base}
	}
	return []choice{base}
}

// neighbours change one slot each, beginning with those that the refusal points to.
func (e *endpoint) neighbours(from attempt) []choice {
	refusal := strings.ToLower(scenario.Spell(from.response.Body))
	status := from.response.Status
	suspicion := func(i int) int {
		switch field := e.slots[i].field; {
		case field == nil || field.Place == inputs.Header || field.Place == inputs.Cookie:
			if status < 400 || status == 401 || status == 403 {
				return 3
			}
			return 0
		case strings.Contains(refusal, strings.ToLower(field.Key())), field.Place == inputs.Param && status == 404:
			return 2
		}
		return 1
	}
	order := make([]int, len(e.slots))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return suspicion(b) - suspicion(a) })
	var choices []choice
	allQuery := slices.Clone(from.choice)
	for _, i := range order {
		for at := range e.slots[i].options {
			picks := slices.Clone(from.choice)
			picks[i] = at
			choices = append(choices, picks)
		}
		if field := e.slots[i].field; field != nil && field.Place == inputs.Query {
			allQuery[i] = max(1, allQuery[i])
		}
	}
	return append(choices, allQuery)
}

// connect notes what a working endpoint can do for others.
func (x *explorer) connect(e *endpoint) {
	if !e.works {
		return
	}
	if maker := e.item(); maker != nil && e.onItem() {
		switch {
		case e.method == "GET" && maker.reader == nil:
			maker.reader = e
		case e.method == "DELETE" && maker.deleter == nil:
			maker.deleter = e
		}
	}
	if e.method != "POST" || e.valid[0] != 0 {
		return
	}
	choices := []choice{e.valid}
	for _, picks := range e.starts(e.valid) { // An administrator may be among the seeded people.
		if !slices.ContainsFunc(choices, func(other choice) bool { return slices.Equal(other, picks) }) && accepted(x.attempt(e, picks).response) {
			choices = append(choices, picks)
		}
	}
	cookie, _ := e.sample.Get("cookie")
	for _, picks := range choices {
		if token := findKey(e.sample.Body, tokenName.MatchString); token != nil {
			x.sessions = append(x.sessions, &session{e, picks, e.registers(), token})
		}
		if cookie != "" && (e.registers() || loginPath.MatchString(e.Path)) {
			x.sessions = append(x.sessions, &session{e, picks, e.registers(), nil})
		}
	}
}
