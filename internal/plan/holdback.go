package plan

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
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
		if len(parts) != 2 || !regexp.MustCompile(`^[A-Za-z]+$`).MatchString(parts[0]) || !regexp.MustCompile(`^(/|(https?|wss?)://)`).MatchString(parts[1]) {
			return nil, fmt.Errorf("the allowed request %q is not a method and a path or URL; write it like \"POST /graphql\" or \"WS /live\"", pattern)
		}
		if strings.Trim(parts[1][strings.LastIndex(parts[1], ":")+1:], "/*") == "" && strings.Contains(parts[1], "*") {
			return nil, fmt.Errorf("the allowed request %q would let everything through; name the endpoint", pattern)
		}
		glob := strings.ReplaceAll(regexp.QuoteMeta(parts[1]), `\*`, ".*")
		all = append(all, exemption{strings.ToUpper(parts[0]), parts[1][0] == '/', regexp.MustCompile("^" + glob + `(\?.*)?$`)})
	}
	return all, nil
}

// HoldsBack decides on traffic that an action caused. kind is "navigation", "request" or "websocket-message".
func (e Exemptions) HoldsBack(kind, method, rawURL string) bool {
	if kind == "request" && slices.Contains([]string{"GET", "HEAD", "OPTIONS"}, method) {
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
