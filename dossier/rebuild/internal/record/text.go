package record

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
)

var (
	uuid    = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	isoTime = regexp.MustCompile(`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$`)
	jwt     = regexp.MustCompile(`^eyJ[\w-]+\.[\w-]+\.[\w-]+$`)
	hex     = regexp.MustCompile(`^[0-9a-f]{8,}$`)
	clock   = regexp.MustCompile(`\b\d?\d:\d\d(:\d\d)?\b|T\d\d:\d\d`)
	isoDate = regexp.MustCompile(`\d{4}-\d\d-\d\d`)
	// incidental matches the words of the runtime, which differ with a variable's name or Node's version.
	incidental = regexp.MustCompile(`\n\s+at .+:\d+|Cannot (read|set|destructure) propert|is not (a function|iterable|defined)|Unexpected (token|end of JSON)|in JSON at position`)
)

func isTimeLike(text string) bool { return clock.MatchString(text) || isoDate.MatchString(text) }

// maxExactText is the longest text that is written into a test.
const maxExactText = 64 << 10

func (in *inference) text(at scenario.Ref, values []any) any {
	first := values[0].(string)
	switch {
	case slices.ContainsFunc(values, func(value any) bool { return incidental.MatchString(value.(string)) }), at.Key() == "stack":
		return scenario.Any{Type: "string"}
	case len(first) > maxExactText:
		return scenario.Format{Pattern: "^" + quote(strings.ToValidUTF8(scenario.AnyTag.Split(first[:200], 2)[0], ""))}
	case steady(values) && in.Withheld(first):
		return scenario.Any{Type: "string"}
	case steady(values) && !in.MovesWithTheClock(first):
		return first
	}
	if echoed := in.fromRequests(values); echoed != nil {
		return echoed
	}
	if template := in.template(values, nil); template != nil {
		return template
	}
	if echoed := in.echo(at, values); echoed != nil {
		return echoed
	}
	if template := in.template(values, in.variables()); template != nil {
		return template
	}
	if in.Withheld(first) && !jwt.MatchString(first) && !hex.MatchString(first) && !uuid.MatchString(first) {
		return scenario.Any{Type: "string"}
	}
	return format(values)
}

// MovesWithTheClock reports whether a text that was steady for minutes would be another tomorrow.
func (f Facts) MovesWithTheClock(text string) bool {
	recent := slices.ContainsFunc(isoDate.FindAllString(text, -1), func(date string) bool {
		day, err := time.Parse(time.DateOnly, date)
		return err == nil && day.Sub(f.Now).Abs() < 400*24*time.Hour && !f.InSource(date)
	})
	year := regexp.MustCompile(`\b` + strconv.Itoa(f.Now.Year()) + `\b`).FindString(isoDate.ReplaceAllString(text, ""))
	today := text == f.Now.Weekday().String() || !isoDate.MatchString(text) && len(text) < 12 && clock.MatchString(text)
	return recent || (year != "" || today) && !f.InSource(text)
}

// fromRequests finds a value that this request or an earlier one sent.
func (in *inference) fromRequests(values []any) (found any) {
	for _, step := range slices.Backward(append(slices.Clone(in.earlier), in.step)) {
		scenario.Walk([]any{step.Body, step.Query, step.Headers, []any(step.Path)}, scenario.Ref{}, func(sent any, _ scenario.Ref) {
			if found == nil && step.Repeat == 0 && in.holds(sent, values) {
				found = sent
			}
		})
	}
	return found
}

// variables are the ids and other varying words that a text may have been made from.
func (in *inference) variables() []any {
	var found []any
	consider := func(value any, at scenario.Ref) bool {
		text, isText := value.(string)
		if values := in.values(at); values != nil && !steady(values) && len(found) < 50 &&
			(scenario.IsIdentity(at.Key()) && scenario.TypeOf(value) != "object" || isText && len(text) > 3 && !isTimeLike(text) && !jwt.MatchString(text)) {
			found = append(found, at)
		}
		return false
	}
	in.walkEarlier(consider)
	slices.SortStableFunc(found, func(a, b any) int {
		rank := func(v any) int {
			return map[bool]int{true: 0, false: 1}[v.(scenario.Ref).Step.Collection == in.step.Collection]
		}
		return rank(a) - rank(b)
	})
	own := len(found)
	for _, at := range in.settled {
		consider(in.runs[0].Resolve(at), at)
	}
	return slices.Concat(found[own:], found[:own])
}

// template finds a Text of constants, tags and variables that spells the value in every run.
func (in *inference) template(values, variables []any) any {
	variables = slices.Concat(variables, []any{scenario.Tag{}, scenario.Tag{Upper: true}, scenario.Tag{Digits: true}})
	for last := scenario.TagLength - 1; last >= 3; last-- {
		variables = append(variables, scenario.Tag{Last: last}, scenario.Tag{Last: last, Upper: true}, scenario.Tag{Last: last, Digits: true})
	}
	// A small id may also be a constant's digit, but hardly in every run.
	for i, run := range in.runs {
		text := scenario.Text{values[i]}
		for _, variable := range variables {
			text = substitute(text, scenario.Spell(run.Resolve(variable)), variable)
		}
		constant := scenario.Spell(run.Resolve(slices.DeleteFunc(slices.Clone(text), func(part any) bool { return scenario.TypeOf(part) != "string" })))
		if slices.ContainsFunc(text, func(part any) bool { return scenario.TypeOf(part) != "string" }) && in.holds(text, values) && !in.Withheld(constant) {
			return text
		}
	}
	return nil
}

func substitute(text scenario.Text, spelled string, variable any) scenario.Text {
	pattern := regexp.QuoteMeta(spelled)
	if len(spelled) < 3 {
		pattern = `\b` + pattern + `\b`
	}
	var replaced scenario.Text
	for _, part := range text {
		constant, ok := part.(string)
		if !ok || spelled == "" || !strings.Contains(constant, spelled) {
			replaced = append(replaced, part)
			continue
		}
		for i, piece := range regexp.MustCompile(pattern).Split(constant, -1) {
			if i > 0 {
				replaced = append(replaced, variable)
			}
			replaced = append(replaced, piece)
		}
	}
	return replaced
}

// format describes texts that vary for no reason that the test can know.
func format(values []any) any {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = value.(string)
	}
	all := func(holds func(string) bool) bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return !holds(text) })
	}
	sameLength := all(func(text string) bool { return len(text) == len(texts[0]) })
	switch {
	case all(uuid.MatchString):
		return scenario.Format{Name: "uuid"}
	case all(isoTime.MatchString):
		return scenario.Format{Name: "time"}
	case lifetime(texts[0]) > 0 && all(func(text string) bool { return lifetime(text) == lifetime(texts[0]) }):
		return scenario.Token{Minutes: lifetime(texts[0])}
	case all(jwt.MatchString):
		return scenario.Format{Name: "jwt"}
	case all(hex.MatchString) && sameLength && !all(func(text string) bool { return strings.Trim(text, "0123456789") == "" }):
		return scenario.Format{Pattern: fmt.Sprintf("^[0-9a-f]{%d}$", len(texts[0]))}
	}
	if pattern := Outline(texts[0]); all(func(text string) bool { return Outline(text) == pattern }) {
		return scenario.Format{Pattern: "^" + pattern + "$"}
	}
	if prefix := wordPrefix.FindString(texts[0]); prefix != "" && all(func(text string) bool { return strings.HasPrefix(text, prefix) }) {
		return scenario.Format{Pattern: "^" + quote(prefix) + "."}
	}
	if all(func(text string) bool { return text != "" }) {
		return scenario.Format{Pattern: `\S`}
	}
	return scenario.Any{Type: "string"}
}

// lifetime returns the minutes for which a JWT is valid, or 0. One that does not say when it was made is taken to be new.
func lifetime(token string) int {
	if !jwt.MatchString(token) {
		return 0
	}
	claims := struct{ Iat, Exp float64 }{Iat: float64(time.Now().Unix())}
	payload, _ := base64.RawURLEncoding.DecodeString(strings.Split(token, ".")[1])
	_ = json.Unmarshal(payload, &claims)
	return max(0, int(math.Round((claims.Exp-claims.Iat)/60)))
}

var (
	wordPrefix = regexp.MustCompile(`^(?:[A-Za-z]{2,}[_:/ -]|/)+`)
	moving     = regexp.MustCompile(`[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?i:zq[a-z]{8})|\d+(?:\.\d+)?|\s[AP]M\b|\x{202f}[AP]M\b|` +
		`\b(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?\b|` +
		`\b(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b`)
)

// Outline returns a regular expression, the same in Go and JavaScript, for a text with other numbers, ids and dates in it.
func Outline(text string) string {
	var pattern strings.Builder
	at := 0
	for _, match := range moving.FindAllStringIndex(text, -1) {
		pattern.WriteString(quote(text[at:match[0]]))
		switch word := text[match[0]:match[1]]; {
		case uuid.MatchString(word):
			pattern.WriteString(`[0-9a-f-]{36}`)
		case word[0] >= '0' && word[0] <= '9':
			pattern.WriteString(`[\d.]+`)
		case strings.HasSuffix(word, "AM") || strings.HasSuffix(word, "PM"):
			pattern.WriteString(`\s[AP]M`)
		default:
			pattern.WriteString(`[A-Za-z]+`)
		}
		at = match[1]
	}
	return pattern.String() + quote(text[at:])
}

var lineBreaks = strings.NewReplacer("/", `\/`, "\n", `\n`, "\r", `\r`, "\u2028", `\s`, "\u2029", `\s`)

// quote escapes text for a JavaScript regular expression literal.
func quote(text string) string { return lineBreaks.Replace(regexp.QuoteMeta(text)) }
