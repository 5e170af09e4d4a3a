package derive

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/inputs"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
	"github.com/clonegate/clonegate/internal/sys/progress"
)

const (
	maxAttempts = 200
	// maxFruitless is how many attempts in a row may show nothing new.
	maxFruitless = 50
	// crashCost is how many attempts one counts for if it gets no answer.
	crashCost = 30
	rounds    = 4
)

// searchAll finds a request that each endpoint accepts. One is searched again once there is more to offer it: a session, or a thing to refer to.
func (x *explorer) searchAll() {
	turn := func(e *endpoint) int {
		if e.method == "POST" && slices.ContainsFunc(e.fields(), isPassword) {
			return len(e.params) // Most others wait for an account.
		}
		return 10*len(e.params) + map[string]int{"POST": 2, "GET": 4, "PUT": 6, "PATCH": 7, "DELETE": 9}[e.method]
	}
	// Signing up takes at least the fields that signing in does.
	order := slices.SortedStableFunc(slices.Values(x.endpoints), func(a, b *endpoint) int { return cmp.Or(turn(a)-turn(b), len(b.fields())-len(a.fields())) })
	offered := map[*endpoint]int{}
	for range rounds {
		for _, e := range order {
			guessed := slices.ContainsFunc(e.params, func(param *inputs.Field) bool { return e.valid[param].origin == madeUp })
			if e.works && (!guessed || len(e.offers) > 0) || offered[e] == x.countOptions(e) || x.stopped() {
				continue
			}
			progress.Report(x.ctx, "finding a request that %s accepts", e.Name())
			(&search{explorer: x, e: e, seen: map[string]bool{}}).run()
			offered[e] = x.countOptions(e)
			if e.works {
				x.connect(e)
			}
		}
	}
	for _, e := range x.endpoints {
		if e.Works = e.Works || e.works; !e.Works {
			e.Missing = e.sample.advice()
		}
	}
}

func (x *explorer) countOptions(e *endpoint) (count int) {
	for _, field := range e.slots() {
		count += len(x.options(e, field))
	}
	return count
}

// attempt is one request and what came of it.
type attempt struct {
	scenario.Response
	// chosen are the picks that were made on purpose, and full those with the rest filled in from the guesses.
	chosen, full picks
	guesses      int
	sent         map[*inputs.Field]any
	refusal      string
	blamed       []*inputs.Field
	// covered and sizes are the outcomes of the app's own tests, of all and of those that compare sizes.
	covered, sizes []string
}

// progress says how far a request got: past the guard, then into more of the code, then past the look-up.
func (a attempt) progress() int {
	switch {
	case a.Accepted():
		return 1 << 30
	case a.Err != nil || a.Status == 0:
		return -1
	case a.unauthorized():
		return 2*len(a.covered) + a.Status/403
	case a.Status == 404:
		return 10_000 + 2*len(a.covered)
	}
	return 10_001 + 2*len(a.covered)
}

func (a attempt) unauthorized() bool { return a.Status == 401 || a.Status == 403 || a.Status/100 == 3 }

var markup = regexp.MustCompile(`(?s)^.*<pre>|<br>.*|<[^>]*>|,?"stack":"(\\.|[^"\\])*"|(\\n|\n)\s+at [^"]*`)

var unwanted = regexp.MustCompile(`(?i)not allowed|unrecogni[sz]ed|should not exist|unknown (field|key|argument)`)

func (a attempt) advice() string {
	help := `A request that it accepts, in a file under "examples"`
	switch {
	case a.Status == 0:
		return `It gave no answer. If it needs a database, say how to start one under "database" in .dossier/config.json.`
	case a.unauthorized():
		help = `An account with the right to use it, under "accounts"`
	case a.Status >= 500:
		help = `What it depends on, under "database" or "env", or a request that it accepts, under "examples"`
	case a.Status == 404:
		help = `A record for it to find, seeded by "command" and named in a request under "examples"`
	}
	said := []rune(strings.Join(strings.Fields(a.refusal), " "))
	return fmt.Sprintf("Its last refusal was %d %s. What would help: %s in .dossier/config.json.", a.Status, string(said[:min(len(said), 200)]), help)
}

// attempt sends one request in a draft of its own, and takes hints from what the app does with it.
func (x *explorer) attempt(e *endpoint, full picks, n int, changed edits) attempt {
	d := x.draft()
	step := d.build(e, full, n, changed)
	a := attempt{full: full, sent: map[*inputs.Field]any{}}
	for field, value := range d.sent[step] {
		value = d.run.Resolve(value)
		if items, _ := value.([]any); len(items) > 0 {
			value = items[0]
		}
		if field != nil && isScalar(value) {
			a.sent[field] = value
		}
	}
	a.Response = d.response(d.play(step))
	var trace inputs.Trace
	if x.Trace != nil && a.Status != 0 {
		trace = x.Trace()
		a.covered, a.sizes = x.Source.Watch(e.Inputs, trace, a.sent)
	}
	d.finish(e, step)
	if d.close(); !a.Accepted() && a.Status != 0 {
		place := inputs.Body
		if e.reads() {
			place = inputs.Query
		}
		a.refusal = markup.ReplaceAllString(scenario.Spell(a.Body), " ")
		if !e.works && !a.unauthorized() && a.Status < 500 && a.Status != 404 && !unwanted.MatchString(a.refusal) {
			e.Inputs.GuessFrom(a.refusal, place)
		}
		for _, message := range trace.Errors {
			if message = markup.ReplaceAllString(message, ""); !strings.Contains(a.refusal, message) && !strings.Contains(message, "undefined") {
				a.refusal += ". " + message
			}
		}
		a.blamed = e.Inputs.Refused(a.refusal)
	}
	return a
}

// search climbs from refusal to refusal, until one request is accepted.
type search struct {
	*explorer
	e              *endpoint
	seen           map[string]bool
	spent, lastNew int
	best           attempt
	// later holds the refusals that were new, but no step forward.
	later []attempt
}

func (s *search) done() bool {
	return s.best.Accepted() || s.spent >= min(maxAttempts, s.lastNew+maxFruitless) || s.stopped()
}

func (s *search) run() {
	e := s.e
	s.guessFromAnswers(e)
	first, _ := s.try(picks{}, 1)
	for s.later = []attempt{first}; len(s.later) > 0 && !s.done(); {
		slices.SortStableFunc(s.later, func(a, b attempt) int { return b.progress() - a.progress() })
		from := s.later[0]
		s.later = s.later[1:]
		s.climb(from)
	}
	if e.works && !s.best.Accepted() {
		return
	}
	e.valid, e.sample, e.works = s.best.full, s.best, s.best.Accepted()
	if e.works {
		s.improve()
	}
}

var varying = regexp.MustCompile(`(?i)\w*zq[a-z]{8}|\w*\d[\w-]*`)

// setByApp matches the rules of a field that a request seldom has to give.
var setByApp = regexp.MustCompile(`ObjectId|default\b|\.optional\(|@relation|autoIncrement`)

func sentAtFirst(field *inputs.Field, guesses int) bool {
	if field == nil || field.Place != inputs.Body {
		return field != nil && field.Place == inputs.Param
	}
	return field.Guess == 0 || field.Guess&guesses != 0 && !setByApp.MatchString(field.Rules)
}

// try reports whether the request's outcome is one that was not seen before.
func (s *search) try(chosen picks, guesses int) (_ attempt, isNew bool) {
	full, key := picks{}, ""
	for _, field := range s.e.slots() {
		pick, isChosen := chosen[field]
		if !isChosen && sentAtFirst(field, guesses) {
			pick = s.options(s.e, field)[0]
		}
		if full[field] = pick; pick.origin != left {
			key += fmt.Sprintf("%p%s ", field, pick.label)
		}
	}
	if s.seen[key] || s.done() {
		return attempt{chosen: chosen, guesses: guesses, full: full}, false
	}
	s.seen[key] = true
	a := s.attempt(s.e, full, 0, nil)
	if a.Accepted() && s.e.method == "POST" && len(s.e.params) == 0 { // Every test must be able to make one of its own.
		if again := s.attempt(s.e, full, 0, nil); !again.Accepted() && s.spent < maxAttempts/2 {
			defer func(once attempt) { s.later = append(s.later, once) }(a)
			a = again
		}
	}
	a.chosen, a.guesses = chosen, guesses
	if s.spent++; a.Status == 0 {
		s.spent += crashCost
	}
	if s.best.full == nil || a.progress() > s.best.progress() {
		s.best = a
	}
	// The answer may have told of more fields, or better values for these.
	if informed, _ := s.try(chosen, guesses); informed.Status != 0 && informed.progress() >= a.progress() {
		return informed, true
	}
	outcome := fmt.Sprint(a.Status, varying.ReplaceAllString(a.refusal, ""), a.covered)
	isNew, s.seen[outcome] = !s.seen[outcome], true
	if isNew {
		s.lastNew = s.spent
	}
	return a, isNew
}

// move changes some picks, or the guesses.
type move struct {
	picks   picks
	guesses int
	// rank orders moves. One under 100 is aimed at what the refusal names.
	rank int
}

func (s *search) climb(from attempt) {
	if from.Accepted() {
		s.best = from
	}
	for _, m := range s.moves(from) {
		chosen := maps.Clone(from.chosen)
		maps.Copy(chosen, m.picks)
		next, isNew := s.try(chosen, cmp.Or(m.guesses, from.guesses))
		// Another complaint about the value that was just changed is no step forward.
		stuck := slices.ContainsFunc(next.blamed, func(field *inputs.Field) bool {
			return m.picks[field].origin != left && from.full[field].origin != left
		})
		switch gain := next.progress() - from.progress(); {
		case s.done():
			return
		case isNew && (gain > 0 || gain == 0 && m.rank < 100 && !stuck):
			s.climb(next)
		case isNew:
			s.later = append(s.later, next)
		}
	}
}

func (s *search) moves(from attempt) (moves []move) {
	// Some values must agree, as a name and its password do. So all that one source has are tried together.
	together, withBlamed, withoutBlamed := map[string]picks{}, picks{}, picks{}
	for _, field := range s.e.slots() {
		suspect := slices.Contains(from.blamed, field) || field == nil && from.Status != 400 && from.Status != 422 ||
			field != nil && (from.Status == 404 && field.Place == inputs.Param || from.unauthorized() && field.Place == inputs.Header)
		// At a guard, only what tells who is asking can help.
		if from.unauthorized() && !suspect && field.Place != inputs.Param && !named(field, secretUse) && s.e.isGuarded(from) {
			continue
		}
		options := s.options(s.e, field)
		for i, o := range options {
			rank := i
			switch {
			case field == nil && from.unauthorized():
				rank = -1
			case field == nil && suspect:
				rank = 5 + i
			case o.origin == left && suspect && field.Guess != 0:
				rank, withoutBlamed[field] = 2, o
			case o.origin == left:
				rank = 2
			case suspect && from.full[field].origin == left && i == 0:
				withBlamed[field] = o
			}
			if !suspect {
				rank += 100
			}
			if field == nil || field.Guess == 0 || suspect || from.full[field].origin != left {
				moves = append(moves, move{picks: picks{field: o}, rank: rank})
			}
			if _, taken := together[o.source][field]; o.source != "" && !taken && (field.Guess == 0 || from.full[field].origin != left) {
				together[o.source] = together[o.source].with(field, o)
			}
		}
	}
	for _, source := range slices.Sorted(maps.Keys(together)) {
		moves = append(moves, move{picks: together[source], rank: -2})
	}
	moves = append(moves, move{picks: withBlamed, rank: 1}, move{picks: withoutBlamed, rank: 1})
	for _, guesses := range []int{32, 2, 4, 3, inputs.FromAnswers} { // No field has the first.
		moves = append(moves, move{guesses: guesses, rank: 3})
	}
	slices.SortStableFunc(moves, func(a, b move) int { return a.rank - b.rank })
	return moves
}

// isGuarded reports whether a refusal is that of a guard, and not of a sign-in that reads its body.
func (e *endpoint) isGuarded(a attempt) bool {
	return a.Status == 403 && a.full[nil].origin != left || !slices.ContainsFunc(e.slots()[1:], func(field *inputs.Field) bool { return named(field, loginName) })
}

const triesToImprove = 14

// improve makes an accepted request as full as it can be, with values that differ from test to test, and drops the guesses that do not matter.
func (s *search) improve() {
	e, done := s.e, map[*inputs.Field]bool{nil: true}
	for !s.stopped() {
		at := slices.IndexFunc(e.slots(), func(field *inputs.Field) bool { return !done[field] })
		if at < 0 {
			break
		}
		field := e.slots()[at]
		done[field] = true
		switch needed := field.Guess != 0 && e.valid[field].origin != left && !s.attempt(e, e.valid.with(field, option{}), 0, nil).Accepted(); {
		case needed:
			field.Guess = 0
		case field.Guess == inputs.FromRefusal:
			delete(e.valid, field)
			continue
		}
		s.improveField(field)
	}
	// Only a field that is known to matter is sent from now on.
	maps.DeleteFunc(e.valid, func(field *inputs.Field, _ option) bool { return field != nil && field.Guess != 0 })
	if last := s.attempt(e, e.valid, 0, nil); last.Accepted() {
		e.sample = last
	} else {
		e.valid = s.best.full
	}
}

func (s *search) improveField(field *inputs.Field) {
	e, tried := s.e, map[string]bool{}
	for len(tried) < triesToImprove && field.Place != inputs.Param && len(field.Children) == 0 {
		options := s.options(e, field)
		o := options[slices.IndexFunc(options, func(o option) bool { return !tried[o.label] || o.origin == left })]
		tried[o.label] = true
		if o.origin == left || o.label == e.valid[field].label && field.Guess == 0 || e.valid[field].origin == own {
			return
		}
		a := s.attempt(e, e.valid.with(field, o), 1, nil)
		if a.Status == 0 {
			return
		} else if !a.Accepted() {
			continue
		}
		// A guess matters if it comes back in the answer, or if a value of no use is refused.
		echoed := findKey(a.Body, func(key string) bool { return key == field.Key() })
		if value, _ := scenario.At(a.Object, echoed...); field.Guess != 0 && (echoed != nil && scenario.Equal(value, a.sent[field]) ||
			field.Place == inputs.Query || o.kind == "boolean" && echoed == nil && strings.Contains(scenario.Encode(a.Body), field.Key()) ||
			!s.attempt(e, e.valid, 1, edits{field: scenario.Object{{Key: "a", Value: 1.0}}}).Accepted()) {
			field.Guess = 0
		}
		if field.Place == inputs.Body && (!scenario.IsIdentity(field.Key()) || len(field.Path) > 1) {
			e.valid = e.valid.with(field, o)
		}
		return
	}
}

// guessFromAnswers finds fields for a body that is stored whole: those of the items beside it.
func (x *explorer) guessFromAnswers(e *endpoint) {
	body := e.Inputs.Root(inputs.Body)
	if e.reads() || e.method == "DELETE" {
		return
	}
	for _, other := range x.working("POST", "GET") {
		if other.shape() != strings.TrimSuffix(e.shape(), "/:") {
			continue
		}
		example, _ := other.sample.Body.(scenario.Object)
		if items := records(other.sample.Body); items != nil && other.reads() {
			example, _ = items[0].(scenario.Object)
		}
		for field, value := range other.sample.sent {
			if field.Place == inputs.Body && len(field.Path) == 1 {
				example = example.With(field.Key(), value)
			}
		}
		for _, member := range slices.SortedFunc(slices.Values(example), func(a, b scenario.Member) int { return cmp.Compare(a.Key, b.Key) }) {
			if kind := scenario.TypeOf(member.Value); kind != "null" && kind != "object" && !bookkeeping.MatchString(member.Key) {
				field := body.Child(member.Key, inputs.FromAnswers)
				field.Kind = cmp.Or(field.Kind, kind)
			}
		}
	}
	if len(body.Children) == 0 && e.Inputs.Mentions(".body", ".json()") {
		body.Child("name", 1)
	}
}

var bookkeeping = regexp.MustCompile(`(?i)^(_.*|id|uuid|(created|updated|deleted)_?(at|on|date)|message|success)$`)
