package redact

import (
	"iter"
	"net/url"
	"strings"
)

// quotes are as JSON, code and attributes write them. Backslashes before one are skipped.
var quotes = []string{`"`, `'`, "`", "&quot;", "&#34;", "&#39;", "&#x27;", "&#039;", "u0022"}

var jsonEscapes = strings.NewReplacer(`\/`, "/", `\u002F`, "/", `\u002f`, "/", `\u002B`, "+", `\u002b`, "+", `\u003D`, "=", `\u003d`, "=", `\u002D`, "-")

// fieldsIn yields each `name: "value"`, `name = "value"` and `?name=value` whose value is long enough to be a secret.
// It parses nothing, so it also reads code, and JSON inside a string or an attribute.
func fieldsIn(text string) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for i := range len(text) {
			if text[i] != ':' && text[i] != '=' {
				continue
			}
			after, quoted := cutQuote(strings.TrimLeft(text[i+1:], " \t\r\n"))
			if !quoted && text[i] == ':' {
				continue
			}
			name, before := nameAt(text[:i])
			// Without quotes, only an address or a form has a value there. In code it is an expression.
			inQuery := before == "" || strings.ContainsAny(before[len(before)-1:], "?&#") || strings.HasSuffix(before, "&amp;")
			if len(name) < 3 || !quoted && !inQuery {
				continue
			}
			value := valueAt(after)
			if !quoted {
				value = unescapePercent(value)
			}
			if len(value) >= minSecret && !yield(name, value) {
				return
			}
		}
	}
}

func cutQuote(text string) (after string, quoted bool) {
	bare := strings.TrimLeft(text, `\`)
	for _, quote := range quotes {
		if after, quoted = strings.CutPrefix(bare, quote); quoted {
			return after, true
		}
	}
	return text, false
}

// nameAt returns the name that text ends with, quoted or not, and what stands before it.
func nameAt(text string) (name, before string) {
	const longestName = 80
	text = strings.TrimRight(text, " \t]")
	for _, quote := range quotes {
		if cut, quoted := strings.CutSuffix(text, quote); quoted {
			text = strings.TrimRight(cut, `\`)
			break
		}
	}
	start := len(text)
	for start > max(0, len(text)-longestName) && (isAlphanumeric(text[start-1]) || text[start-1] == '_' || text[start-1] == '-') {
		start--
	}
	return text[start:], text[:start]
}

// valueAt returns the value that text begins with. One with a space in it is a sentence, and gives "".
func valueAt(text string) string {
	text = text[:min(len(text), maxSecret)]
	end := strings.IndexAny(text, "\"'`&<>,; \t\r\n")
	if end < 0 {
		end = len(text)
	} else if text[end] == ' ' && end < minRandom {
		return ""
	}
	value, _, _ := strings.Cut(text[:end], `\u0022`)
	if strings.Contains(value, `\`) {
		value = jsonEscapes.Replace(strings.TrimRight(strings.ReplaceAll(value, `\\`, `\`), `\`))
	}
	return value
}

// unescapePercent leaves a plus sign, which in a token is one of base64's letters.
func unescapePercent(s string) string {
	if decoded, err := url.PathUnescape(s); err == nil {
		return decoded
	}
	return s
}

// Field is a named value of an address, as it is written there.
type Field struct{ Name, Value string }

// Blanked returns the fields of an address's query and fragment that URL blanks for their names.
func Blanked(raw string) (fields []Field) {
	if at := strings.IndexAny(raw, "?#"); at >= 0 && !strings.HasPrefix(raw, "data:") {
		for pair := range strings.FieldsFuncSeq(raw[at:], func(r rune) bool { return r == '?' || r == '#' || r == '&' }) {
			if name, value, _ := strings.Cut(pair, "="); value != "" && secretName(unescape(name)) && !tooShortForSecret(name, value) {
				fields = append(fields, Field{name, value})
			}
		}
	}
	return fields
}

// IsCredential reports whether two visits may have other values for f, and no harm come of it.
// An API key is the same on every visit, and a coupon only has a secret's name.
func (f Field) IsCredential() bool {
	if f.Value == Placeholder || certaintyOf(f.Name) == password {
		return true
	}
	return IsStandIn(unescapePercent(f.Value)) && !strings.HasSuffix(strings.ToLower(f.Name), "key")
}

// ReadableURL is URL for an address that a replayed page can read, which therefore keeps its stand-ins.
func ReadableURL(raw string) string {
	clean := URL(raw)
	for _, f := range Blanked(raw) {
		if onlyStandIns(f.Value) {
			clean = strings.Replace(clean, f.Name+"="+Placeholder, f.Name+"="+f.Value, 1)
		}
	}
	return clean
}
