package derive

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/inputs"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
)

// offer is a value of one endpoint's request or answer, which another may need.
type offer struct {
	// key is its name, and within that of the object which holds it.
	key, within string
	// value takes it from a step of the endpoint. It is nil for a constant.
	value    func(d *draft, step *scenario.Step) any
	constant any
}

var (
	idName    = regexp.MustCompile(`^(_?id|ID|uuid|insert(ed)?Id)$`)
	reference = regexp.MustCompile(`^(.+?)(?:Ids?|_ids?|ID|Slug|_slug)$`)
	verbs     = regexp.MustCompile(`(?i)/(create|add|new|get|update|edit|delete|remove|list|all|find|register|sign-?up|log-?in|sign-?in|authenticate|:)$`)
	verbFirst = regexp.MustCompile(`(?i)^(create|add|new|get|update|edit|delete|remove|fetch)(all)?|(by)?id$`)
	randomID  = regexp.MustCompile(`^[0-9a-f-]{20,}$`)
)

// noun is what a path is about: /api/books/:id and /books/add are both about books.
func noun(path string) string {
	for path = Parameter.ReplaceAllString(path, ":"); verbs.MatchString(path); {
		path = verbs.ReplaceAllString(path, "")
	}
	return inputs.Stem(verbFirst.ReplaceAllString(path[strings.LastIndex(path, "/")+1:], ""))
}

// personal reports whether the endpoint signs a person up or in, so that what it makes is theirs.
func (e *endpoint) personal() bool {
	return e.method == "POST" && e.valid[nil].origin == left &&
		(slices.ContainsFunc(e.fields(), isPassword) || findKey(e.sample.Body, tokenName.MatchString) != nil || slices.ContainsFunc(e.slots(), func(f *inputs.Field) bool { return e.valid[f].origin == own }))
}

// connect notes what a working endpoint can do for others.
func (x *explorer) connect(e *endpoint) {
	if maker := e.item(); maker != nil && e.onItem() {
		if e.method == "GET" && maker.reader == nil {
			maker.reader = e
		} else if e.method == "DELETE" && maker.deleter == nil {
			maker.deleter = e
		}
	}
	if e.personal() {
		x.noteSessions(e)
	}
	switch {
	case e.method == "POST" || e.method == "PUT" && e.onItem() && e.item() == nil && e.Inputs.Mentions("201", ".set(", "] = "):
		e.offerAnswer(e.sample.Body)
		for _, field := range e.fields() {
			if _, wasSent := e.sample.sent[field]; wasSent && e.valid[field].origin == madeUp {
				e.offers = append(e.offers, offer{key: field.Key(), value: func(d *draft, step *scenario.Step) any { return d.sent[step][field] }})
			}
		}
	case e.method == "GET" && e.item() == nil:
		scenario.Walk(e.sample.Body, scenario.Ref{Path: []any{"body"}}, func(value any, at scenario.Ref) {
			object, _ := value.(scenario.Object)
			for _, member := range object {
				o := offer{key: member.Key, within: at.Key(), constant: member.Value}
				if text := scenario.Spell(member.Value); randomID.MatchString(text) || e.valid[nil].origin != left && !slices.Contains(at.Path, any(0)) {
					o.value = func(_ *draft, step *scenario.Step) any {
						return scenario.Ref{Step: step, Path: at.Child(member.Key).Path}
					}
				}
				isSeed := !scenario.AnyTag.MatchString(scenario.Encode(object))
				if isScalar(member.Value) && len(e.offers) < 40 && (isSeed || o.value != nil && records(e.sample.Body) == nil) {
					e.offers = append(e.offers, o)
				}
			}
		})
	}
	// What is made without telling its id is looked up in a list.
	for _, maker := range x.working("POST") {
		for _, lister := range x.working("GET") {
			hasID := slices.ContainsFunc(maker.offers, func(o offer) bool { return idName.MatchString(o.key) })
			if !hasID && (maker == e || lister == e) && noun(lister.Path) == noun(maker.Path) && !lister.onItem() && !maker.personal() {
				d := x.draft()
				made := d.item(maker)
				maker.offerListed(lister, d, made, d.response(d.list(lister, nil)).Body)
				d.close()
			}
		}
	}
}

// mark returns a text that tells what a step made from all else.
func (d *draft) mark(e *endpoint, step *scenario.Step) any {
	for _, field := range e.fields() {
		if text, ok := d.sent[step][field].(scenario.Text); ok && e.valid[field].origin == madeUp && !isPassword(field) {
			return text
		}
	}
	return scenario.Tag{}
}

func holdsText(value, text any) bool {
	return strings.Contains(scenario.Encode(value), scenario.Spell(text))
}

// offerListed offers the members of the item in a list that a step made.
func (e *endpoint) offerListed(lister *endpoint, d *draft, made *scenario.Step, list any) {
	scenario.Walk(list, scenario.Ref{Path: []any{"body"}}, func(value any, at scenario.Ref) {
		if _, isItem := at.Path[len(at.Path)-1].(int); isItem && holdsText(value, d.run.Resolve(d.mark(e, made))) {
			e.offerItem(lister, value, at)
		}
	})
}

func (e *endpoint) offerItem(lister *endpoint, item any, at scenario.Ref) {
	object, _ := item.(scenario.Object)
	for _, member := range object {
		if !idName.MatchString(member.Key) && !reference.MatchString(member.Key) {
			continue
		}
		e.offers = append(e.offers, offer{key: member.Key, within: at.Key(), value: func(d *draft, step *scenario.Step) any {
			holder := step
			if lister != nil {
				holder = d.listedAfter(step, lister)
			}
			return scenario.Ref{Step: holder, Path: append(slices.Clone(at.Path[:len(at.Path)-1]), scenario.Holding{Text: d.mark(e, step)}, member.Key)}
		}})
	}
}

// offerAnswer offers the values of an answer, the shallowest first. In a list, only the item with a test's tag is the new one.
func (e *endpoint) offerAnswer(body any) {
	var refs []scenario.Ref
	scenario.Walk(body, scenario.Ref{Path: []any{"body"}}, func(value any, at scenario.Ref) {
		index := slices.IndexFunc(at.Path, func(step any) bool { _, isIndex := step.(int); return isIndex })
		if index < 0 && isScalar(value) && len(at.Path) > 1 {
			refs = append(refs, at)
		} else if index == len(at.Path)-1 && slices.ContainsFunc(e.fields(), func(field *inputs.Field) bool {
			sent := scenario.Spell(e.sample.sent[field])
			return scenario.AnyTag.MatchString(sent) && holdsText(value, sent)
		}) {
			e.offerItem(nil, value, at)
		}
	})
	slices.SortStableFunc(refs, func(a, b scenario.Ref) int { return len(a.Path) - len(b.Path) })
	for _, at := range refs {
		within := scenario.Ref{Path: at.Path[:len(at.Path)-1]}.Key()
		e.offers = append(e.offers, offer{key: at.Key(), within: within, value: func(_ *draft, step *scenario.Step) any { return scenario.Ref{Step: step, Path: at.Path} }})
	}
}

// affinity says by their names how likely an offer is to be what a field wants. From 3 on, it is likelier than a made-up value.
func (e *endpoint) affinity(field *inputs.Field, maker *endpoint, o offer) int {
	wanted, wantsID := inputs.Stem(field.Key()), field.Place == inputs.Param || strings.Contains(field.Rules, "ObjectId")
	if parts := reference.FindStringSubmatch(field.Key()); parts != nil {
		wanted, wantsID = inputs.Stem(parts[1]), true
	}
	nouns := []string{wanted}
	if at := slices.Index(e.params, field); at >= 0 {
		nouns = append(nouns, noun(e.Path[:Parameter.FindAllStringIndex(e.Path, -1)[at][0]]+":"))
	} else if idName.MatchString(field.Key()) {
		nouns, wantsID = append(nouns, noun(e.Path), inputs.Stem(field.Path[0])), e.method != "POST" || len(field.Path) > 1 || noun(e.Path) != noun(maker.Path)
	}
	about := noun(maker.Path)
	isPerson := maker.personal() && slices.ContainsFunc(nouns, personNoun.MatchString)
	related := slices.Contains(nouns, about) || slices.Contains(nouns, inputs.Stem(o.within)) || isPerson ||
		len(about) > 2 && strings.Contains(field.Rules, "ref") && strings.Contains(inputs.Stem(field.Rules), about)
	sameKey := inputs.Stem(o.key) == inputs.Stem(field.Key()) || inputs.Stem(o.within+o.key) == inputs.Stem(field.Key()) || isPassword(field) && passwordName.MatchString(o.key)
	isID := idName.MatchString(o.key) || reference.MatchString(o.key) && slices.Contains(nouns, inputs.Stem(reference.FindStringSubmatch(o.key)[1]))
	switch {
	case related && wantsID && sameKey:
		return 6
	case related && wantsID && isID:
		return 5
	case sameKey && !idName.MatchString(o.key) && (wantsID || named(field, secretUse)), named(field, tokenName) && tokenName.MatchString(o.key):
		return 3
	case related && (isID || wantsID && handleName.MatchString(o.key)), sameKey && maker.personal(), maker.personal() && named(field, loginName) && loginName.MatchString(o.key):
		return 2
	case isID && wantsID && maker.method != "GET":
		return 1
	}
	return 0
}

var personNoun = regexp.MustCompile(`^(user|account|member|author|owner|profil|customer|creator|friend)`)

// links offers a field what other endpoints make, and what is there already.
func (x *explorer) links(e *endpoint, field *inputs.Field) (likely, unlikely []option) {
	byAffinity := make([][]option, 7)
	for _, maker := range x.working("POST", "PUT", "GET") {
		for i, o := range maker.offers {
			affinity := e.affinity(field, maker, o)
			if maker == e || affinity == 0 || maker.needs(e) {
				continue
			}
			link := option{origin: linked, label: fmt.Sprint(maker.Name(), i), maker: maker, value: func(d *draft, _ int) any { return o.value(d, d.item(maker)) }}
			options := []option{link}
			switch {
			case maker.method == "GET":
				affinity, options[0].origin, options[0].maker = affinity-min(2, affinity/3), known, nil
				if o.value == nil {
					options = x.constants(known, o.constant)
				}
			case maker.personal() && affinity == 2 && field.Place == inputs.Body:
				options[0].origin, options[0].value = own, func(d *draft, _ int) any { return o.value(d, d.account(maker)) }
				if inputs.Stem(o.key) == inputs.Stem(field.Key()) || isPassword(field) == passwordName.MatchString(o.key) && !slices.ContainsFunc(maker.offers, func(other offer) bool { return other.key == field.Key() }) {
					options[0].source = "a person of " + maker.Name()
				}
			case maker.personal():
				link.label, link.maker, link.value = "another's "+link.label, nil, func(d *draft, _ int) any {
					defer d.become(d.become(2))
					return o.value(d, d.account(maker))
				}
				options = append(options, link)
			}
			byAffinity[affinity] = append(byAffinity[affinity], options...)
		}
	}
	likely, unlikely = slices.Concat(byAffinity[6], byAffinity[5], byAffinity[4], byAffinity[3]), slices.Concat(byAffinity[2], byAffinity[1])
	return likely[:min(len(likely), 8)], unlikely[:min(len(unlikely), 16)]
}

// provenLink offers a parameter what it is for a working route whose path is the same so far, whatever their names say.
func (x *explorer) provenLink(e *endpoint, field *inputs.Field) []option {
	at := slices.Index(e.params, field)
	start := func(e *endpoint) []string { return Parameter.Split(e.Path, -1)[:at+1] }
	for _, other := range x.endpoints {
		if at < 0 || other == e || !other.works || at >= len(other.params) || !slices.Equal(start(other), start(e)) {
			continue
		}
		if link := other.valid[other.params[at]]; link.maker != nil && link.maker != e && !link.maker.needs(e) {
			return []option{link}
		}
	}
	return nil
}

func (e *endpoint) needs(maker *endpoint) bool {
	for _, pick := range e.valid {
		if e.works && pick.maker != nil && (pick.maker == maker || pick.maker.needs(maker)) {
			return true
		}
	}
	return false
}
