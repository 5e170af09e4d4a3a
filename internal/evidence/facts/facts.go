// Package facts turns what a page stores, hands over and is answered with into named values, and lines them up across passes. It is pure.
package facts

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/evidence"
)

// The kinds of field that facts have.
const (
	Storage   = "storage"
	Cookie    = "cookie"
	History   = "history"
	Head      = "head"
	Header    = "header"
	Clipboard = "clipboard"
	Download  = "download"
	Browser   = "browser"
	Sound     = "sound"
)

// newFact marks the kinds that even a rebuild with other markup must have. It never has an empty value, which stands for none.
func newFact(kind, target, property, value string) evidence.Fact {
	shown := kind == Cookie || kind == Sound || kind == Browser && !strings.HasPrefix(target, "message")
	return evidence.Fact{Kind: kind, Target: target, Property: property, Value: cmp.Or(value, `""`), Shown: shown}
}

func premise(kind, target, value string) evidence.Fact {
	return evidence.Fact{Kind: kind, Target: target, Value: value, Premise: true}
}

// Unknown says that a pass could not learn a target's facts, which are then compared with no other pass's.
func Unknown(kind, target string) evidence.Fact { return premise(kind, target, "unknown") }

// flattened splits a fact whose value is JSON into one for each field.
func flattened(fact evidence.Fact) []evidence.Fact {
	leaves, isJSON := evidence.Flatten(fact.Value)
	if !isJSON {
		return []evidence.Fact{fact}
	}
	all := make([]evidence.Fact, len(leaves))
	for i, leaf := range leaves {
		all[i] = fact
		all[i].Property, all[i].Value = strings.TrimSpace(fact.Property+" "+leaf.Path), leaf.Value
	}
	return all
}

// flattenedText is flattened for text that need not be JSON. There "dark" with its quotes is another value than without.
func flattenedText(fact evidence.Fact) []evidence.Fact {
	text, encoding := strings.TrimSpace(fact.Value), ""
	if unescaped, err := url.PathUnescape(text); err == nil && (strings.HasPrefix(text, "%7B") || strings.HasPrefix(text, "%5B")) {
		text, encoding = unescaped, "(URL-encoded)"
	}
	if decoded, err := base64.StdEncoding.DecodeString(text); strings.HasPrefix(text, "eyJ") && err == nil {
		text, encoding = string(decoded), "(base64)"
	}
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return []evidence.Fact{fact}
	}
	fact.Property, fact.Value = strings.TrimSpace(fact.Property+" "+encoding), text
	return flattened(fact)
}

// sorted puts facts in an order that owes nothing to when they came, and drops repeats.
func sorted(all []evidence.Fact) []evidence.Fact {
	slices.SortFunc(all, func(a, b evidence.Fact) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Target, b.Target), cmp.Compare(a.Property, b.Property), cmp.Compare(a.Value, b.Value))
	})
	return slices.Compact(all)
}

// origin leaves a site's own origin out of text, since two copies of a site are served from two.
type origin struct {
	hostname string
	pattern  *regexp.Regexp
}

var blobAddress = regexp.MustCompile(`blob:\S*?[\da-f]{8}-[\da-f-]{27}`)

func originOf(address string) origin {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return origin{}
	}
	scheme := `(?:http|ws)s?(?:://|%3A%2F%2F)`
	// A bare name is often the site's brand, but with a port it can only be its address.
	if u.Port() != "" {
		scheme = "(?:" + scheme + ")?"
	}
	host := regexp.QuoteMeta(u.Host) + "|" + regexp.QuoteMeta(url.QueryEscape(u.Host))
	return origin{u.Hostname(), regexp.MustCompile(scheme + "(?:" + host + `)(/|%2F|[.:-]?\w|)`)}
}

func (o origin) leftOut(text string) string {
	if strings.Contains(text, "blob:") {
		text = blobAddress.ReplaceAllString(text, "blob:")
	}
	if o.pattern == nil || !strings.Contains(text, o.hostname) {
		return text
	}
	return o.pattern.ReplaceAllStringFunc(text, func(match string) string {
		switch next := o.pattern.FindStringSubmatch(match)[1]; next {
		case "/", "%2F":
			return next
		case "":
			return "(own origin)"
		}
		// The name or the port goes on, so this is another host.
		return match
	})
}

func (o origin) leftOutOf(all []evidence.Fact) []evidence.Fact {
	for i, fact := range all {
		all[i].Target, all[i].Property, all[i].Value = o.leftOut(fact.Target), o.leftOut(fact.Property), o.leftOut(fact.Value)
	}
	return all
}
