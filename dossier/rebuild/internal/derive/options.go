package derive

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/secrets"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/inputs"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
)

// picks holds an option for each field of a request. The nil field stands for its session.
type picks map[*inputs.Field]option

func (p picks) with(field *inputs.Field, o option) picks {
	changed := picks{}
	maps.Copy(changed, p)
	changed[field] = o
	return changed
}

// valueFunc gives the value for the nth set of values, and first sends whatever that takes.
type valueFunc func(d *draft, n int) any

// option is a way to fill a field. The zero option leaves it out.
type option struct {
	origin origin
	value  valueFunc
	// label tells it from the field's other options, and source is shared with the options of other fields that belong with it.
	label, source string
	// kind is the JSON type of a made-up value, or the way in which a session is carried.
	kind string
	// maker is the endpoint that makes the thing which the value names, and role is that of a session.
	maker *endpoint
	role  *role
}

// origin says where an option's value comes from.
type origin int

const (
	left    origin = iota
	madeUp         // it differs from test to test
	literal        // a constant that the source compares it with
	known          // the app's own data, or the user's
	linked         // something that the test made
	own            // what the test signed up with
)

// fields lists the inputs that the route is known to read.
func (e *endpoint) fields() []*inputs.Field {
	return slices.DeleteFunc(e.Inputs.Fields(), func(field *inputs.Field) bool {
		return !e.takes(field) || !slices.ContainsFunc(append(field.Descendants(), field), func(f *inputs.Field) bool { return f.Guess == 0 })
	})
}

// slots lists what there is to decide about a request.
func (e *endpoint) slots() []*inputs.Field {
	return append([]*inputs.Field{nil}, slices.DeleteFunc(e.Inputs.Fields(), func(field *inputs.Field) bool { return len(field.Children) > 0 || !e.takes(field) })...)
}

var ofConnection = regexp.MustCompile(`^(host|connection|content-length|content-type|transfer-encoding|accept-encoding|upgrade|cookie|.*[^\w-].*)$`)

func (e *endpoint) takes(field *inputs.Field) bool {
	switch field.Place {
	case inputs.Param:
		return slices.Contains(e.params, field)
	case inputs.Header:
		return !ofConnection.MatchString(field.Key())
	}
	return field.Place != inputs.Body || !e.reads()
}

// constants are options for the values that may be written into a test. A secret of the configuration is sent by its name.
func (x *explorer) constants(from origin, values ...any) (options []option) {
	for _, value := range values {
		text := scenario.Spell(value)
		for _, secret := range x.Secrets {
			if prefix, ok := strings.CutSuffix(text, secret.Value); ok && (prefix == "" || prefix == "Bearer ") {
				value, text = scenario.Text{prefix, secret}, prefix+secret.Name
			}
		}
		if (secrets.Masker{}).Mask(text) == text {
			options = append(options, option{origin: from, label: "= " + text, value: func(*draft, int) any { return value }})
		}
	}
	return options
}

// options lists the ways to fill a field, the likeliest first and leaving it out last.
func (x *explorer) options(e *endpoint, field *inputs.Field) []option {
	if field == nil {
		return append(x.sessionOptions(e), option{})
	}
	choices, data := slices.Clone(field.Choices), slices.Clone(field.Known)
	for _, secret := range x.Secrets {
		if named(field, secretUse) && e.Inputs.Mentions(secret.Name) {
			data = append(data, secret.Value)
		}
	}
	for _, bare := range slices.Concat(choices, data) {
		if field.Key() == "authorization" {
			data = append(data, "Bearer "+strings.TrimPrefix(scenario.Spell(bare), "Bearer "))
		}
	}
	first, second := sampleOptions(field), x.constants(literal, choices...)
	if cycle := slices.Clone(second); len(cycle) > 1 {
		// Each set of values takes the next choice, so that filters have something to tell apart.
		next := option{origin: literal, label: "each choice", value: func(d *draft, n int) any { return cycle[(n+1)%len(cycle)].value(d, n) }}
		first, second = append([]option{next}, cycle...), first
	}
	likely, unlikely := x.links(e, field)
	options := slices.Concat(likely, x.provenLink(e, field), first, second, x.constants(known, data...), unlikely, x.givenOptions(e, field))
	if field.Place == inputs.Body {
		options = withOtherKinds(field, options)
	}
	if field.Place == inputs.Param {
		return append(options, x.constants(known, 1.0)...)
	}
	return append(options, option{})
}

// withOtherKinds adds the values to try if the hints are wrong. An object makes the app show which members it reads.
func withOtherKinds(field *inputs.Field, options []option) []option {
	var lists, others []option
	for _, o := range options[:min(len(options), 5)] {
		one := o.value
		o.label, o.source, o.kind, o.value = "["+o.label+"]", "", "array", func(d *draft, n int) any { return []any{one(d, n)} }
		lists = append(lists, o)
	}
	for _, value := range []any{3.0, true, scenario.Object{}, []any{scenario.Object{}}, "2099-03-13", scenario.Text{scenario.Tag{}, "@example.com"}} {
		others = append(others, option{origin: madeUp, label: fmt.Sprint("any ", value), kind: scenario.TypeOf(value), value: func(*draft, int) any { return value }})
	}
	if kindOf(field) == "array" || field.Kind == "" && named(field, plural) {
		return slices.Concat(lists, options, others)
	}
	return slices.Concat(options, lists[:1], others)
}

func sampleOptions(field *inputs.Field) (options []option) {
	frozen := *field // Later hints must not change what has been accepted.
	for i, value := range samples(field, 0) {
		kind := scenario.TypeOf(scenario.NewRun("").Resolve(value))
		options = append(options, option{origin: madeUp, label: fmt.Sprint(value), kind: kind, value: func(_ *draft, n int) any { return samples(&frozen, n)[i] }})
	}
	return options
}

// givenOptions are the values of the user's examples and accounts.
func (x *explorer) givenOptions(e *endpoint, field *inputs.Field) (options []option) {
	give := func(source string, value any) {
		for _, o := range x.constants(known, value) {
			o.source, o.label = source, source
			options = append(options, o)
		}
	}
	for i, example := range e.Inputs.Examples[:min(len(e.Inputs.Examples), 5)] {
		if value, ok := example[field]; ok {
			give(fmt.Sprint("example ", i), value)
		}
	}
	for i, account := range x.Accounts {
		for _, member := range account {
			asPassword := passwordName.MatchString(member.Key)
			if field.Place == inputs.Body && (member.Key == field.Key() || len(account) == 2 && named(field, loginName) && isPassword(field) == asPassword) {
				give(fmt.Sprint("account ", i), member.Value)
			}
		}
	}
	// Accounts that the source seeds have their names and passwords in the same order.
	for i, value := range slices.Concat(field.Choices, field.Known) {
		if i < 3 && field.Place == inputs.Body && named(field, loginName) && slices.ContainsFunc(e.fields(), isPassword) {
			give(fmt.Sprint("seeded ", i), value)
		}
	}
	return options
}

// role is a kind of person: how they sign up, or whose account they sign in to.
type role struct {
	name  string
	picks picks
}

// session is a way to become a signed-in person. token is where the issuer's answer holds what shows it.
type session struct {
	issuer *endpoint
	role   *role
	token  []any
}

var (
	tokenName = regexp.MustCompile(`(?i)^(x-)?(access|auth|id|session|user|bearer)?[_-]?(token|jwt)$|^access$|^authorization$|^api_?key$|^session(_?id)?$`)
	secretUse = regexp.MustCompile(`(?i)token|key|auth|session|secret|admin|jwt`)
	roleName  = regexp.MustCompile(`(?i)role|admin|type|kind|group|perm|scope|level|staff`)
	loginName = regexp.MustCompile(`(?i)pass|pwd|name$|mail|login|^user$|identifier|phone`)
)

// noteSessions finds the sessions that an endpoint gives: one for each role that a person can sign up with, and one for each account.
func (x *explorer) noteSessions(e *endpoint) {
	var tokens [][]any
	scenario.Walk(e.sample.Object, scenario.Ref{}, func(value any, at scenario.Ref) {
		text, _ := value.(string)
		isToken := tokenName.MatchString(at.Key()) || strings.HasPrefix(strings.TrimPrefix(text, "Bearer "), "eyJ") || slices.Equal(at.Path, []any{"cookie"})
		if text != "" && isToken && at.Path[0] != "cookies" && !strings.Contains(strings.ToLower(fmt.Sprint(at.Path)), "refresh") && len(tokens) < 3 {
			tokens = append(tokens, at.Path)
		}
	})
	roles := []*role{nil}
	signUp := e
	for _, field := range e.slots() {
		if o := e.valid[field]; o.origin == own {
			signUp = o.maker
		}
	}
	sources := map[string]picks{}
	for _, field := range e.fields() {
		for _, o := range x.givenOptions(e, field) {
			sources[o.source] = sources[o.source].with(field, o)
		}
	}
	for _, source := range slices.Sorted(maps.Keys(sources)) {
		full := maps.Clone(e.valid)
		maps.Copy(full, sources[source])
		if len(tokens) > 0 && len(sources[source]) > 1 && !strings.HasPrefix(source, "example") && x.attempt(e, full, 0, nil).Accepted() {
			roles = append(roles, &role{source, sources[source]})
		}
	}
	for _, field := range signUp.fields() {
		values := field.Choices
		if signUp.kind(field) == "boolean" {
			values = []any{true}
		}
		for _, value := range values[:min(len(values), 5)] {
			if named(field, roleName) && signUp.kind(field) == "array" {
				value = []any{value}
			}
			if options := x.constants(literal, value); named(field, roleName) && field.Place == inputs.Body && len(options) > 0 {
				roles = append(roles, &role{scenario.Spell(value), picks{field: options[0]}})
			}
		}
	}
	for _, r := range roles {
		for _, token := range tokens {
			x.sessions = append(x.sessions, session{e, r, token})
		}
	}
}

func (x *explorer) sessionOptions(e *endpoint) (options []option) {
	for i, s := range x.sessions {
		carriers := [][2]string{{"authorization", "Bearer "}}
		for _, field := range e.fields() {
			if field.Place == inputs.Header && named(field, secretUse) {
				carriers = append(carriers, [2]string{field.Key(), ""})
			} else if field.Place == inputs.Cookie {
				carriers = append(carriers, [2]string{"cookie", field.Key() + "="})
			}
		}
		carriers = append(carriers, [2]string{"authorization", "Token "}, [2]string{"authorization", "JWT "}, [2]string{"authorization", ""})
		if s.token[0] == "cookie" {
			carriers = [][2]string{{"cookie", ""}}
		}
		for _, carrier := range carriers {
			if s.issuer != e && !s.issuer.needs(e) {
				options = append(options, option{origin: linked, label: fmt.Sprint(i, carrier), kind: fmt.Sprint(s.token, carrier), maker: s.issuer, role: s.role, value: func(d *draft, _ int) any {
					return scenario.Object{{Key: carrier[0], Value: scenario.Text{carrier[1], scenario.Ref{Step: d.account(s.issuer), Path: s.token}}}}
				}})
			}
		}
	}
	// Only some roles may be let in, but an app takes its tokens in one way.
	for _, other := range x.working("GET", "POST") {
		if way := other.valid[nil]; way.origin != left {
			usual := slices.DeleteFunc(slices.Clone(options), func(o option) bool { return o.kind != way.kind || o.maker != way.maker })
			return append(usual, options...)
		}
	}
	return options
}
