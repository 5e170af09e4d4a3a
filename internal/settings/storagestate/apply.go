package storagestate

import (
	"cmp"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
)

// CheckApplies refuses a state that gave nothing to a page that asked for these addresses. The first is the page's own.
func (s *State) CheckApplies(addresses []*url.URL, now time.Time) error {
	for _, address := range addresses {
		sent := slices.ContainsFunc(s.Cookies, func(c Cookie) bool { return c.isFor(address) && !c.expired(now) })
		stored := slices.ContainsFunc(s.Origins, func(o Origin) bool { return o.Origin == originOf(address) && len(o.LocalStorage)+len(o.IndexedDB) > 0 })
		if sent || stored {
			return nil
		}
	}
	page := addresses[0]
	if names := s.Expired(page, now); len(names) > 0 {
		return fmt.Errorf("nothing in the storage state applies to this page, because its cookies have expired (%s); sign in and save it again", brief(names))
	}
	var places []string
	for _, cookie := range s.Cookies {
		places = append(places, cookie.place())
	}
	for _, stored := range s.Origins {
		places = append(places, stored.Origin)
	}
	return fmt.Errorf("nothing in the storage state applies to this page, because it is for %s; sign in at %s as well, and save it again", brief(places), originOf(page))
}

// Expired names the cookies that page would have got, had they not expired.
func (s *State) Expired(page *url.URL, now time.Time) (names []string) {
	for _, cookie := range s.Cookies {
		if cookie.isFor(page) && cookie.expired(now) {
			names = append(names, cookie.Name)
		}
	}
	return names
}

// MovedTo returns the state as if all of it had been saved at page's origin.
func (s *State) MovedTo(page *url.URL) *State {
	moved := &State{Cookies: slices.Clone(s.Cookies), Origins: []Origin{{Origin: originOf(page), LocalStorage: []Item{}}}}
	for i := range moved.Cookies {
		moved.Cookies[i].Domain, moved.Cookies[i].URL = page.Hostname(), ""
	}
	for _, stored := range s.Origins {
		moved.Origins[0].LocalStorage = append(moved.Origins[0].LocalStorage, stored.LocalStorage...)
		moved.Origins[0].IndexedDB = append(moved.Origins[0].IndexedDB, stored.IndexedDB...)
	}
	return moved
}

func (c Cookie) expired(now time.Time) bool { return c.Expires > 0 && c.Expires <= Seconds(now.Unix()) }

// isFor follows RFC 6265. A domain stands for its subdomains only if it starts with a dot.
func (c Cookie) isFor(address *url.URL) bool {
	domain, host := c.Domain, strings.ToLower(address.Hostname())
	if own, err := url.Parse(c.URL); domain == "" && err == nil {
		domain = strings.ToLower(own.Hostname())
	}
	domain = strings.Trim(domain, "[]")
	inDomain := host == strings.TrimPrefix(domain, ".") || strings.HasPrefix(domain, ".") && strings.HasSuffix(host, domain)
	inPath := strings.HasPrefix(address.EscapedPath()+"/", strings.TrimSuffix(c.Path, "/")+"/")
	return inDomain && inPath && (!c.Secure || isSecure(address))
}

func (c Cookie) place() string {
	place := cmp.Or(c.Domain+strings.TrimSuffix(c.Path, "/"), c.URL)
	if c.Secure {
		return place + " over https"
	}
	return place
}

// isSecure is true for loopback too, as it is in Chromium.
func isSecure(address *url.URL) bool {
	ip, _ := netip.ParseAddr(address.Hostname())
	return address.Scheme == "https" || address.Scheme == "wss" || ip.IsLoopback() || strings.HasSuffix("."+address.Hostname(), ".localhost")
}

func originOf(address *url.URL) string {
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]
	return address.Scheme + "://" + strings.TrimSuffix(strings.ToLower(address.Host), defaultPort)
}

// brief lists the first few of names.
func brief(names []string) string {
	const most = 5
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
