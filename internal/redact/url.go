package redact

import (
	"net/url"
	"regexp"
	"strings"
)

// maxNesting bounds the search for URLs inside values inside URLs. Anything deeper is blanked whole.
const maxNesting = 8

var (
	userInfo      = regexp.MustCompile(`^(\s*(?:[a-zA-Z][a-zA-Z0-9+.-]*:)*//)[^/?#]*@`)
	pathParameter = regexp.MustCompile(`;[^;/=]+=[^;/]+`)
	textWord      = regexp.MustCompile("[^\\s\"<>`]+")
	innerUserInfo = regexp.MustCompile(`://[^/?#]*@`)
	// prose has a space before anything that could begin a query, so it is not one URL.
	prose = regexp.MustCompile(`^[^?#=]*\s`)
)

// URL drops the user info of a URL or relative reference, and blanks the token-like values
// of its query, fragment and path parameters. Every other byte stays as it is.
func URL(raw string) string {
	// One removal can expose another, and a stored URL must not change when it is matched.
	for range maxNesting {
		clean := nestedURL(raw, 0)
		if clean == raw {
			break
		}
		raw = clean
	}
	return raw
}

func nestedURL(raw string, depth int) string {
	if len(raw) >= 5 && strings.EqualFold(raw[:5], "data:") {
		return raw
	}
	rest, fragment, hasFragment := strings.Cut(raw, "#")
	out, query, hasQuery := strings.Cut(rest, "?")
	out = beforeQuery(out, depth)
	if hasQuery {
		out += "?" + pairs(query, secretName, depth)
	}
	if hasFragment {
		// A router's fragment has a query of its own: #/inbox?token=1.
		if route, query, routed := strings.Cut(fragment, "?"); routed && !strings.Contains(route, "=") {
			return out + "#" + beforeQuery(route, depth) + "?" + pairs(query, secretName, depth)
		}
		out += "#" + pairs(fragment, secretName, depth)
	}
	return out
}

func beforeQuery(s string, depth int) string {
	if strings.Contains(s, "@") {
		s = innerUserInfo.ReplaceAllLiteralString(userInfo.ReplaceAllString(s, "$1"), "://")
	}
	if strings.Contains(s, ";") {
		s = pathParameter.ReplaceAllStringFunc(s, func(parameter string) string {
			if name, _, _ := strings.Cut(parameter, "="); secretName(unescape(name)) {
				return name + "=" + Placeholder
			}
			return parameter
		})
	}
	return withoutJWTs(s)
}

// pairs blanks the secret values of a query or a form.
func pairs(query string, secret func(string) bool, depth int) string {
	parts := strings.Split(query, "&")
	for i, part := range parts {
		name, value, _ := strings.Cut(part, "=")
		switch {
		case value == "":
			parts[i] = withoutJWTs(part)
		case secret(unescape(name)) && !tooShortForSecret(name, value):
			parts[i] = withoutJWTs(name) + "=" + Placeholder
		default:
			parts[i] = withoutJWTs(name) + "=" + queryValue(value, depth)
		}
	}
	return strings.Join(parts, "&")
}

// queryValue redacts what a value under an ordinary name may carry: a JWT, a URL or JSON.
func queryValue(value string, depth int) string {
	decoded := unescape(value)
	switch clean := embedded(decoded, depth+1); {
	case clean == decoded:
		return value
	case decoded == value:
		return clean
	default:
		return url.QueryEscape(clean)
	}
}

// embedded redacts a decoded query value or JSON string.
func embedded(value string, depth int) string {
	switch {
	case !strings.ContainsAny(value, `?#@;="%`):
		return withoutJWTs(value)
	case depth > maxNesting:
		return Placeholder
	case looksLikeJSON([]byte(value[:min(len(value), sniffLength)])):
		var out strings.Builder
		blanker := newJSONBlanker(&out, depth)
		_, _ = blanker.Write([]byte(value))
		blanker.flush()
		return out.String()
	case prose.MatchString(value):
		return nestedText(value, depth)
	case strings.ContainsAny(value, "?#@;"):
		return nestedURL(value, depth)
	case strings.Contains(value, "&"), strings.Contains(value, "=") && secretName(value[:strings.Index(value, "=")]):
		return pairs(value, secretName, depth)
	case unescape(value) != value:
		return queryValue(value, depth)
	}
	return withoutJWTs(value)
}

// unescape decodes as browsers do: a malformed escape stays, and does not hide the rest.
func unescape(s string) string {
	if !strings.ContainsAny(s, "%+") {
		return s
	}
	var out strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '%' && i+2 < len(s) {
			if decoded, err := url.PathUnescape(s[i : i+3]); err == nil {
				out.WriteString(decoded)
				i += 2
				continue
			}
		}
		if s[i] == '+' {
			out.WriteByte(' ')
		} else {
			out.WriteByte(s[i])
		}
	}
	return out.String()
}

// Text applies URL to every URL and relative reference inside s, and blanks any JWT.
func Text(s string) string { return nestedText(s, 0) }

func nestedText(s string, depth int) string {
	if !strings.ContainsAny(s, "?#@;") {
		return withoutJWTs(s)
	}
	return textWord.ReplaceAllStringFunc(s, func(word string) string {
		address := strings.TrimRight(word, `.,:;!)]}'`)
		if !strings.ContainsAny(address, "?#/") {
			return withoutJWTs(word)
		}
		return nestedURL(address, depth) + word[len(address):]
	})
}
