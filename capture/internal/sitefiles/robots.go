// Package sitefiles reads what a site tells crawlers: robots.txt and sitemaps.
package sitefiles

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// maxCrawlDelay keeps a site from holding a crawl up for days.
const maxCrawlDelay = 30 * time.Second

// Robots is what a robots.txt says to clonegate. The zero value allows everything.
type Robots struct {
	Delay    time.Duration
	Sitemaps []string
	rules    []rule
}

type rule struct {
	pattern *regexp.Regexp
	length  int
	allows  bool
}

// ParseRobots follows RFC 9309: the groups that name clonegate count, or else those for "*".
func ParseRobots(text string) Robots {
	groups := map[string]*Robots{}
	var sitemaps []string
	var current []*Robots
	inRules := false
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(text, "\uFEFF"), func(c rune) bool { return c == '\r' || c == '\n' }) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, ":")
		value = strings.TrimSpace(value)
		switch key := strings.ToLower(strings.TrimSpace(key)); key {
		case "sitemap":
			sitemaps = append(sitemaps, value)
		case "user-agent":
			if inRules {
				current, inRules = nil, false
			}
			agent := strings.ToLower(value)
			if groups[agent] == nil {
				groups[agent] = &Robots{}
			}
			current = append(current, groups[agent])
		case "allow", "disallow", "crawl-delay":
			inRules = true
			for _, group := range current {
				group.add(key, value)
			}
		}
	}
	for _, agent := range []string{"clonegate", "*"} {
		if own := groups[agent]; own != nil {
			own.Sitemaps = sitemaps
			return *own
		}
	}
	return Robots{Sitemaps: sitemaps}
}

func (r *Robots) add(key, value string) {
	if key == "crawl-delay" {
		if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
			r.Delay = time.Duration(min(seconds, maxCrawlDelay.Seconds()) * float64(time.Second))
		}
		return
	}
	path, anchored := strings.CutSuffix(unescaped(value), "$")
	expression := "^" + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(path, "?")), `\*`, ".*")
	if anchored {
		expression += "$"
	}
	if pattern, err := regexp.Compile(expression); err == nil && value != "" {
		r.rules = append(r.rules, rule{pattern, len(value), key == "allow"})
	}
}

func unescaped(path string) string {
	if plain, err := url.PathUnescape(path); err == nil {
		return plain
	}
	return path
}

// Allows goes by the longest rule that matches. Of two as long, one that allows wins.
func (r Robots) Allows(address *url.URL) bool {
	best := rule{allows: true}
	for _, next := range r.rules {
		longer := next.length > best.length || next.length == best.length && next.allows
		if longer && next.pattern.MatchString(unescaped(address.RequestURI())) {
			best = next
		}
	}
	return best.allows
}
