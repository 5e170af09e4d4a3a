package capture

import (
	"cmp"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/capture/internal/sitefiles"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

// maxLinks bounds a site that makes up addresses without end. It is above the most pages that a crawl can be asked for.
const maxLinks = 200_000

// Why a link is skipped, where another run may decide otherwise.
const (
	tooDeep    = "it is deeper than the crawl goes"
	disallowed = "robots.txt disallows it"
)

// frontier decides which addresses a crawl visits.
type frontier struct {
	Crawling
	start *url.URL
	// scope and excluded are the beginnings of addresses.
	scope, excluded []string
	disposable      bool
	// robots holds each origin's rules, and is filled in as origins are admitted.
	robots map[string]*sitefiles.Robots
}

func newFrontier(start *url.URL, crawling Crawling, disposable bool) (f *frontier, err error) {
	f = &frontier{start: start, disposable: disposable, robots: map[string]*sitefiles.Robots{originOf(start): nil}}
	if f.Crawling, err = crawling.WithDefaults(); err != nil {
		return nil, err
	}
	if f.scope, err = f.prefixes(settings.Scope, crawling.Scope); err != nil {
		return nil, err
	}
	for _, prefix := range f.scope {
		if address, err := settings.ParseURL(prefix); err == nil {
			f.robots[originOf(address)] = nil
		}
	}
	f.excluded, err = f.prefixes(settings.Exclude, crawling.Exclude)
	return f, err
}

func (f *frontier) prefixes(setting wording.Term, given []string) (prefixes []string, err error) {
	for _, text := range given {
		text = strings.TrimSuffix(strings.TrimSpace(text), "*")
		if address, err := settings.ParseURL(text); err == nil {
			text = address.String()
		} else if !strings.HasPrefix(text, "/") {
			return nil, wording.Errorf("%v has %.80q; give the beginning of a path or of a URL, like /docs/", setting, text)
		}
		if strings.Contains(text, "*") {
			return nil, wording.Errorf("%v has %.80q, and takes no pattern; give the beginning of a path or of a URL, like /docs/", setting, text)
		}
		prefixes = append(prefixes, text)
	}
	return prefixes, nil
}

func originOf(address *url.URL) string { return address.Scheme + "://" + address.Host }

// admit takes the origin of a page for the site's own, such as the one that the start redirects to.
func (f *frontier) admit(page string) {
	if address, err := settings.ParseURL(page); err == nil {
		if _, known := f.robots[originOf(address)]; !known {
			f.robots[originOf(address)] = nil
		}
	}
}

func (f *frontier) inScope(page string) bool {
	address, err := settings.ParseURL(page)
	if err != nil {
		return false
	}
	under := func(prefix string) bool {
		return strings.HasPrefix(address.String(), prefix) || strings.HasPrefix(address.RequestURI(), prefix) || strings.HasPrefix(address.Path, prefix)
	}
	_, own := f.robots[originOf(address)]
	return own && (len(f.scope) == 0 || slices.ContainsFunc(f.scope, under)) && !slices.ContainsFunc(f.excluded, under)
}

// delay is the pause between two pages. A server on this machine needs none.
func (f *frontier) delay() time.Duration {
	delay := time.Duration(f.DelayMs) * time.Millisecond
	if ip, _ := netip.ParseAddr(f.start.Hostname()); !ip.IsLoopback() && f.start.Hostname() != "localhost" {
		delay = cmp.Or(delay, time.Second)
	}
	for _, robots := range f.robots {
		if robots != nil && !f.IgnoreRobots {
			delay = max(delay, robots.Delay)
		}
	}
	return delay
}

var percentSigns = regexp.MustCompile(`%(?:[0-9a-fA-F]{2})?`)

// escapeIfBare gives a link that cannot be a page's address the spelling that a file server takes for the same file.
func escapeIfBare(sign string) string {
	if sign == "%" {
		return "%25"
	}
	return sign
}

// pageOf drops a fragment, unless it is a route.
func pageOf(href string) string {
	address, err := settings.ParseURL(percentSigns.ReplaceAllStringFunc(href, escapeIfBare))
	if err != nil {
		return ""
	}
	if len(address.Fragment) < 2 || !strings.ContainsAny(address.Fragment[:1], "/!") {
		address.Fragment = ""
	}
	address.User = nil
	return address.String()
}

// follow returns the links of a page that are in scope and new. The first sight of a link decides on it.
func (f *frontier) follow(found []explore.Facts, depth int, secrets *redact.Secrets, known *archive.Crawl) (links []archive.Link) {
	taken := map[string]bool{}
	for _, facts := range found {
		page := pageOf(facts.Href)
		link := archive.Link{URL: redact.URL(secrets.Replace(page)), Depth: depth, State: archive.Skipped}
		if !f.inScope(page) || taken[link.URL] || known.Knows(link.URL) || len(known.Links)+len(links) >= maxLinks {
			continue
		}
		taken[link.URL] = true
		switch objection := explore.RefuseToFollow(facts, f.disposable); {
		case link.URL != page:
			link.Reason = "its address holds a credential"
		case objection != nil:
			link.Reason = "it may change something: " + secrets.Replace(objection.Evidence)
		default:
			link = f.decide(link)
		}
		links = append(links, link)
	}
	return links
}

// decide queues a link, unless this run's limits skip it.
func (f *frontier) decide(link archive.Link) archive.Link {
	address, _ := settings.ParseURL(link.URL)
	robots := f.robots[originOf(address)]
	switch {
	case f.MaxDepth > 0 && link.Depth > f.MaxDepth:
		link.State, link.Reason = archive.Skipped, tooDeep
	case robots != nil && !f.IgnoreRobots && !robots.Allows(address):
		link.State, link.Reason = archive.Skipped, disallowed
	default:
		link.State, link.Reason = archive.Queued, ""
	}
	return link
}

// reconsider returns the links of an earlier run that this one sees otherwise.
func (f *frontier) reconsider(links []archive.Link) (changed []archive.Link) {
	const outOfScope = "it is out of the crawl's scope"
	for _, link := range links {
		if link.State != archive.Queued && link.State != archive.Missed && !slices.Contains([]string{tooDeep, disallowed, outOfScope}, link.Reason) {
			continue
		}
		now := archive.Link{URL: link.URL, Depth: link.Depth, State: archive.Skipped, Reason: outOfScope}
		if f.inScope(link.URL) {
			now = f.decide(now)
		}
		if now != link {
			changed = append(changed, now)
		}
	}
	return changed
}
