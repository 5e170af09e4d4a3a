package plan

import (
	"fmt"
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
	// tunnelled finds the query key by which some frameworks let a GET stand for another method.
	tunnelled = regexp.MustCompile(`(?i)[?&]_method=(post|put|patch|delete)(&|$)`)
)

// Writes reports whether a request says that it changes something on the server.
func Writes(method, rawURL string) bool {
	return !slices.Contains([]string{"GET", "HEAD", "OPTIONS"}, method) || tunnelled.MatchString(rawURL)
}

// HoldsBack decides on traffic that an action caused. kind is "navigation", "request" or "websocket-message".
func (e Exemptions) HoldsBack(kind, method, rawURL string) bool {
	if kind == "request" && !Writes(method, rawURL) {
		return false
	}
	if kind == "websocket-message" {
		method = "WS"
	}
	u, err := url.Parse(rawURL)
	return err != nil || !slices.ContainsFunc(e, func(x exemption) bool {
		return x.method == method && (x.path && x.url.MatchString(u.RequestURI()) || x.url.MatchString(rawURL))
	})
}
