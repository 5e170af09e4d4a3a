package explore

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Exemptions name the requests that need not be held back.
type Exemptions []exemption

type exemption struct {
	method string
	path   bool
	url    *regexp.Regexp
}

// ParseExemptions reads patterns such as "POST /graphql", "GET https://example.com/docs/*" or "WS /live".
func ParseExemptions(patterns []string) (Exemptions, error) {
	var all Exemptions
	for _, pattern := range patterns {
		parts := strings.Fields(pattern)
		if len(parts) != 2 || !utf8.ValidString(pattern) || !regexp.MustCompile(`^[A-Za-z]+$`).MatchString(parts[0]) || !regexp.MustCompile(`^(/|(https?|wss?)://)`).MatchString(parts[1]) {
			return nil, fmt.Errorf("the allowed request %q is not a method and a path or URL; write it like \"POST /graphql\" or \"WS /live\"", pattern)
		}
		if strings.Trim(parts[1][strings.LastIndex(parts[1], ":")+1:], "/*") == "" && strings.Contains(parts[1], "*") {
			return nil, fmt.Errorf("the allowed request %q would let everything through; name the endpoint", pattern)
		}
		glob := globOf(parts[1])
		all = append(all, exemption{strings.ToUpper(parts[0]), parts[1][0] == '/', regexp.MustCompile("^" + glob + `(\?.*)?$`)})
	}
	return all, nil
}

// globOf keeps each * to its own part of an address, so that a path or a query cannot pass for a host or a path.
func globOf(pattern string) string {
	within := func(part, anything string) string { return strings.ReplaceAll(regexp.QuoteMeta(part), `\*`, anything) }
	origin := originPart.FindString(pattern)
	path, query, hasQuery := strings.Cut(pattern[len(origin):], "?")
	if path == "" {
		path = "/"
	}
	glob := within(origin, "[^/?@]*") + within(path, "[^?]*")
	if hasQuery {
		glob += `\?` + within(query, ".*")
	}
	return glob
}

var (
	originPart = regexp.MustCompile(`^\w+://[^/?]*`)
	// overrideName matches, by their letters alone, the query keys and headers by which frameworks let a request stand for another method.
	overrideName = regexp.MustCompile(`^x?(http|request)?(method|verb)(override)?$|^x?override(http)?method$`)
	nonLetters   = regexp.MustCompile(`[^a-z]+`)
	writeMethods = strings.Fields("POST PUT PATCH DELETE MERGE PURGE MOVE COPY MKCOL PROPPATCH LOCK UNLOCK LINK UNLINK")
)

// EffectiveMethod returns the method that a server may take a request for: a write that its query or a header names, or else its own.
func EffectiveMethod(method, rawURL string, header http.Header) string {
	var fields [][2]string
	rawURL, _, _ = strings.Cut(rawURL, "#")
	_, query, _ := strings.Cut(rawURL, "?")
	for field := range strings.FieldsFuncSeq(query, func(c rune) bool { return c == '&' || c == ';' }) {
		field, _ = url.QueryUnescape(field)
		name, value, _ := strings.Cut(field, "=")
		fields = append(fields, [2]string{name, value})
	}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		fields = append(fields, [2]string{name, strings.Join(header[name], ",")})
	}
	for _, field := range fields {
		if !overrideName.MatchString(nonLetters.ReplaceAllString(strings.ToLower(field[0]), "")) {
			continue
		}
		for value := range strings.SplitSeq(strings.ToUpper(field[1]), ",") {
			if value = strings.TrimSpace(value); value != method && slices.Contains(writeMethods, value) {
				return value
			}
		}
	}
	return method
}

// Writes reports whether a method changes something on the server.
func Writes(method string) bool { return !slices.Contains([]string{"GET", "HEAD", "OPTIONS"}, method) }

// Names reports whether a request fits one of the patterns.
func (e Exemptions) Names(method, rawURL string) bool {
	u, err := url.Parse(rawURL)
	return err == nil && slices.ContainsFunc(e, func(x exemption) bool {
		return x.method == method && (x.path && x.url.MatchString(u.RequestURI()) || x.url.MatchString(rawURL))
	})
}
