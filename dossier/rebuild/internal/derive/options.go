package derive

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/inputs"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
)

// slot is one thing to decide about a request: a field's value, or with a nil field, its session.
type slot struct {
	field   *inputs.Field
	options []option
}

// choice holds an index into each slot's options.
type choice []int

type valueFunc func(d *draft, n int) any

type option struct {
	origin origin
	value  valueFunc
	// maker is the endpoint that makes the thing which the value names.
	maker *endpoint
}

// origin says where an option's value comes from.
type origin int

const (
	madeUp   origin = iota
	left            // the field is left out
	literal         // a constant that the source compares it with
	known           // the app's own data
	linked          // something that the test made
	ownLogin        // what the test registered with
)

func constant(from origin, value any) option {
	return option{origin: from, value: func(*draft, int) any { return value }}
}

var leftOut = constant(left, omitted{})

// session is a way to become a logged-in person.
type session struct {
	issuer *endpoint
	choice choice
	// registers is set when the issuer makes the account too.
	registers bool
	// token is where the issuer's response holds it. It is nil for a cookie.
	token []any
}

var (
	loginPath = regexp.MustCompile(`(?i)log-?in|sign-?in|session|token|authenticate|/auth$`)
	tokenName = regexp.MustCompile(`(?i)^(access_?|auth_?|id_?|session_?)?token$|^jwt$|^api_?key$|^session(_?id)?$`)
	secretUse = regexp.MustCompile(`(?i)token|key|auth|session`)
	reference = regexp.MustCompile(`^(.+?)(?:Ids?|_ids?|ID|Slug)$`)
	makeVerb  = regexp.MustCompile(`(?i)/(create|add|new|get|update|edit|delete|remove|list|all)$`)
)

func (x *explorer) plan(e *endpoint) {
	e.slots, e.valid = []*slot{{options: x.sessionOptions(e)}}, nil
	for i, param := range e.params {
		e.slots = append(e.slots, &slot{param, x.paramOptions(e, i)})
	}
	roots := e.Inputs.Roots
	if e.takesBody() {
		x.borrowFields(e)
	}
	for _, place := range []inputs.Place{inputs.Header, inputs.Cookie, inputs.Query, inputs.Body} {
		for _, field := range roots[place].Descendants() {
			if len(field.Children) == 0 && (place != inputs.Body || e.takesBody()) && !isTransport(field) {
				e.slots = append(e.slots, &slot{field, x.fieldOptions(e, field)})
			}
		}
	}
}

// isTransport reports whether a header belongs to the connection and not to the request's meaning.
func isTransport(field *inputs.Field) bool {
	return field.Place == inputs.Header && (!headerName.MatchString(field.Key()) ||
		slices.Contains([]string{"host", "connection", "content-length", "content-type", "transfer-encoding", "accept-encoding", "upgrade", "cookie"}, field.Key()))
}

var headerName = regexp.MustCompile(`^[\w-]+$`)

// borrowFields finds fields for a body that is stored whole: those of the items beside it.
func (x *explorer) borrowFields(e *endpoint) {
	body := e.Inputs.Roots[inputs.Body]
	if slices.ContainsFunc(body.Children, func(field *inputs.Field) bool { return !scenario.IsIdentity(field.Key()) }) {
		return
	}
	collection := strings.TrimSuffix(e.shape(), "/:")
	for _, other := range x.working("POST") {
		if other.shape() == collection {
			body.Children = slices.Clone(other.Inputs.Roots[inputs.Body].Children)
			return
		}
	}
	for _, other := range x.working("GET") {
		example, _ := other.sample.Body.(scenario.Object)
		if items := records(other.sample.Body); items != nil {
			example, _ = items[0].(scenario.Object)
		}
		for _, member := range example {
			if kind := scenario.TypeOf(member.Value); other.shape() == collection && kind != "null" && !scenario.IsIdentity(member.Key) {
				body.Child(member.Key).Kind = kind
			}
		}
	}
	if len(body.Children) == 0 {
		body.Child("name")
	}
}

func (x *explorer) working(method string) []*endpoint {
	return slices.DeleteFunc(slices.Clone(x.endpoints), func(e *endpoint) bool { return !e.works || e.method != method })
}

func (x *explorer) sessionOptions(e *endpoint) []option {
	options := []option{leftOut}
	for _, s := range x.sessions {
		add := func(header, scheme string, path []any) {
			options = append(options, option{origin: linked, maker: s.issuer, value: func(d *draft, _ int) any {
				return scenario.Object{{Key: header, Value: scenario.Text{scheme, scenario.Ref{Step: d.login(s), Path: path}}}}
			}})
		}
		if s.token == nil {
			add("cookie", "", []any{"cookie"})
			continue
		}
		for _, scheme := range []string{"Bearer ", "Token ", ""} {
			add("authorization", scheme, s.token)
		}
		for _, header := range e.Inputs.Roots[inputs.Header].Children {
			if named(header, secretUse) && header.Key() != "authorization" {
				add(header.Key(), "", s.token)
			}
		}
	}
	return options
}

func (x *explorer) literals(from origin, values []any) []option {
	var options []option
	for _, value := range values {
		if !x.isSecret(scenario.Spell(value)) {
			options = append(options, constant(from, value))
		}
	}
	return options
}

func sampleOptions(field *inputs.Field) []option {
	var options []option
	for i := range samples(field, 0) {
		options = append(options, option{value: func(_ *draft, n int) any {
			values := samples(field, n)
			return values[min(i, len(values)-1)]
		}})
	}
	return options
}

func (x *explorer) fieldOptions(e *endpoint, field *inputs.Field) []option {
	choices, data := x.literals(literal, field.Choices), x.literals(known, field.Known)
	if field.Place == inputs.Header {
		for _, bare := range slices.Concat(choices, data) {
			for _, scheme := range slices.Concat(field.Prefixes, []string{"Bearer "}) {
				if text := scenario.Spell(bare.value(nil, 0)); field.Key() == "authorization" && !strings.Contains(text, " ") {
					choices = append(choices, constant(literal, scheme+text))
				}
			}
		}
	} else if count := len(choices); count > 1 {
		// Each set of values takes the next choice, so that filters have something to tell apart.
		cycle := slices.Clone(choices)
		choices = append([]option{{origin: literal, value: func(d *draft, n int) any { return cycle[(n+1)%count].value(d, n) }}}, choices...)
	}
	var links []option
	if noun := reference.FindStringSubmatch(field.Key()); noun != nil {
		links = x.things(field, func(other *endpoint) bool { return other != e && stem(lastSegment(other)) == stem(noun[1]) })
	} else if field.Place == inputs.Body && secretUse.MatchString(field.Key()) {
		links = x.namedLike(e, field)
	}
	options := slices.Concat(links, choices, sampleOptions(field), data, x.accountOptions(e, field))
	if len(choices) == 1 && field.Place == inputs.Body && e.method != "PATCH" && kindOf(field) == "string" && named(field, freeText) {
		options = slices.Concat(sampleOptions(field), choices, data, x.accountOptions(e, field))
	}
	if field.Place != inputs.Body || scenario.IsIdentity(field.Key()) && len(field.Path) == 1 {
		return append([]option{leftOut}, options...)
	}
	return append(options, leftOut)
}

// freeText names fields for which a lone literal is a special case and not the usual value.
var freeText = regexp.MustCompile(`(?i)name|title|text|email|body`)

func (x *explorer) accountOptions(e *endpoint, field *inputs.Field) []option {
	var options []option
	for _, registrar := range x.working("POST") {
		if field.Place != inputs.Body || registrar == e || !registrar.registers() {
			continue
		}
		for _, sent := range registrar.Inputs.Roots[inputs.Body].Descendants() {
			if sent.Key() == field.Key() || named(sent, passwordName) && named(field, passwordName) {
				options = append(options, option{origin: ownLogin, maker: registrar, value: func(d *draft, _ int) any {
					return sentValue(d.account(registrar), sent)
				}})
			}
		}
	}
	return options
}

func (e *endpoint) registers() bool {
	return !loginPath.MatchString(e.Path) && e.valid[0] == 0 &&
		slices.ContainsFunc(e.Inputs.Roots[inputs.Body].Descendants(), func(field *inputs.Field) bool { return named(field, passwordName) })
}

// sentValue returns what a step sent in a field of its body.
func sentValue(step *scenario.Step, field *inputs.Field) any {
	var path []any
	for _, key := range field.Path {
		if path = append(path, key); key == inputs.Element {
			path[len(path)-1] = 0
		}
	}
	if value, ok := scenario.At(step.Body, path...); ok {
		return value
	}
	return omitted{}
}

func (x *explorer) paramOptions(e *endpoint, i int) []option {
	field := e.params[i]
	prefix := strings.TrimSuffix(e.Path[:Parameter.FindAllStringIndex(e.Path, -1)[i][0]], "/")
	collection := stem(Parameter.ReplaceAllString(prefix, ":"))
	options := x.things(field, func(other *endpoint) bool { return other != e && stem(other.shape()) == collection })
	for _, put := range x.working("PUT") {
		if last := len(put.params) - 1; last == i && put.item() == nil && put.pick(put.params[last]).origin == madeUp && stem(strings.TrimSuffix(put.shape(), "/:")) == collection {
			options = append(options, option{origin: linked, maker: put, value: func(d *draft, _ int) any { return d.item(put).Path[2*last+1] }})
		}
	}
	options = slices.Concat(options, x.namedLike(e, field), x.literals(literal, field.Choices), x.literals(known, field.Known))
	if e.method == "DELETE" { // The first seeds are the ones that other tests read.
		slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(b.origin, a.origin) })
	}
	if strings.Contains(e.Path, ":"+field.Key()+"*") || strings.Contains(e.Path, ":"+field.Key()+"+") {
		options = append(options, option{value: func(_ *draft, n int) any { return strings.ToLower(label(n) + "/" + label(n+1)) }})
	}
	return slices.Concat(options, sampleOptions(field), []option{constant(known, 1.0)})
}

func stem(path string) string {
	path = strings.ToLower(makeVerb.ReplaceAllString(path, ""))
	return strings.TrimRight(strings.NewReplacer("_", "", "-", "").Replace(path), "seiy")
}

func lastSegment(e *endpoint) string {
	path := makeVerb.ReplaceAllString(e.shape(), "")
	return path[strings.LastIndex(path, "/")+1:]
}

// things offers the ids of a collection: first of what the test can make, then of what is there already.
func (x *explorer) things(field *inputs.Field, inCollection func(*endpoint) bool) []option {
	keys := []string{field.Key(), "id", "_id", "uuid", "slug", "code", "key", "insertId", "insertedId"}
	var options []option
	for _, maker := range x.working("POST") {
		for _, key := range keys {
			if inCollection(maker) {
				options = append(options, madeBy(maker, key)...)
			}
		}
	}
	for _, lister := range x.working("GET") {
		for _, item := range records(lister.sample.Body) {
			at := slices.IndexFunc(keys, func(key string) bool { id, _ := scenario.At(item, key); return isScalar(id) })
			if at >= 0 && inCollection(lister) && len(options) < 6 && !scenario.AnyTag.MatchString(scenario.Encode(item)) {
				id, _ := scenario.At(item, keys[at])
				options = append(options, constant(known, id))
			}
		}
	}
	return options
}

// namedLike offers what any other endpoint returns under the field's name, such as a username or a short code.
func (x *explorer) namedLike(e *endpoint, field *inputs.Field) []option {
	var options []option
	for _, maker := range x.working("POST") {
		if maker != e && (!scenario.IsIdentity(field.Key()) || maker.registers()) {
			options = append(options, madeBy(maker, field.Key())...)
		}
	}
	return options
}

func madeBy(maker *endpoint, key string) []option {
	path := findKey(maker.sample.Body, func(found string) bool { return found == key })
	if path == nil {
		return nil
	}
	options := []option{{origin: linked, maker: maker, value: func(d *draft, _ int) any { return scenario.Ref{Step: d.item(maker), Path: path} }}}
	if maker.registers() {
		options = append(options, option{origin: linked, value: func(d *draft, _ int) any { return scenario.Ref{Step: d.account(maker), Path: path} }})
	}
	return options
}
