package dossier

import (
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/routes"
)

// stop is a page that a crawl means to visit.
type stop struct {
	url        *url.URL
	linkedFrom string
}

// frontier hands out each same-origin path once: linked ones first, then those that only the source names.
type frontier struct {
	origin           *url.URL
	linked, declared []stop
	taken            map[string]bool
	queued           map[string]bool
	// avoided are the paths that were left out because they read like an action.
	avoided []string
}

var readsLikeAction = regexp.MustCompile(`(?i)(^|[^a-z])(log[-_]?(out|off)|sign[-_]?out|delete|remove|destroy|purge|drop|wipe|clear|reset|seed|` +
	`unsubscribe|unlink|revoke|deactivate|cancel|shutdown|restart)($|[^a-z])`)

var (
	notAPage  = regexp.MustCompile(`(?i)\.(pdf|zip|gz|png|jpe?g|gif|svg|webp|avif|ico|mp[34]|webm|css|js|xml|txt|csv|docx?|xlsx?|webmanifest)$`)
	camelHump = regexp.MustCompile(`([a-z])([A-Z])`)
	// The form that asks for a new password does nothing by being opened.
	passwordForm = regexp.MustCompile(`(?i)reset[-_]?password|password[-_]?reset`)
)

func newFrontier(start *url.URL, declared []Route) *frontier {
	f := &frontier{origin: start, linked: []stop{{url: start}}, taken: map[string]bool{}, queued: map[string]bool{pathOf(start): true}}
	for _, kind := range []string{KindPage, KindAPI} {
		for _, route := range declared {
			if route.Kind == kind && route.Method == http.MethodGet && !route.Regexp && routes.IsLiteral(route.Path) {
				f.declared = append(f.declared, stop{url: &url.URL{Scheme: start.Scheme, User: start.User, Host: start.Host, Path: route.Path}})
			}
		}
	}
	return f
}

func pathOf(u *url.URL) string { return path.Clean("/" + u.Path) }

func (f *frontier) sameOrigin(u *url.URL) bool {
	host := func(u *url.URL) string {
		return strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	}
	return u.Scheme == f.origin.Scheme && host(u) == host(f.origin)
}

// follow queues a page's links. Only the first query that is seen with a path is tried.
func (f *frontier) follow(from string, links []string) {
	for _, link := range links {
		if u, err := url.Parse(link); err == nil && f.sameOrigin(u) && !notAPage.MatchString(u.Path) && !f.queued[pathOf(u)] {
			u.Fragment, u.User, f.queued[pathOf(u)] = "", f.origin.User, true
			f.linked = append(f.linked, stop{u, from})
		}
	}
}

func (f *frontier) next() (stop, bool) {
	for _, queue := range []*[]stop{&f.linked, &f.declared} {
		for len(*queue) > 0 {
			head := (*queue)[0]
			*queue = (*queue)[1:]
			name := pathOf(head.url)
			if f.taken[name] {
				continue
			}
			f.taken[name] = true
			words := passwordForm.ReplaceAllString(camelHump.ReplaceAllString(name+"?"+head.url.RawQuery, "$1-$2"), "")
			if head.url == f.origin || !readsLikeAction.MatchString(words) {
				return head, true
			}
			f.avoided = append(f.avoided, name)
		}
	}
	return stop{}, false
}
