package drive

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/traffic"
)

// cookieTimes holds the page time at which each brief cookie expires. The browser is told to keep them for longer. tab.mu guards it.
type cookieTimes map[chromium.CookieID]int64

// note takes a Set-Cookie line that address set. dueMs is 0 unless it is brief.
func (t cookieTimes) note(line, address string, dueMs int64) {
	from, err := url.Parse(address)
	if err != nil {
		return
	}
	name, _, _ := strings.Cut(line, "=")
	id := chromium.CookieID{Name: strings.TrimSpace(name), Domain: from.Hostname(), Path: path.Dir(cmp.Or(from.EscapedPath(), "/"))}
	if domain := traffic.CookieAttribute(line, "domain"); domain != "" {
		id.Domain = strings.ToLower(strings.TrimPrefix(domain, "."))
	}
	if given := traffic.CookieAttribute(line, "path"); strings.HasPrefix(given, "/") {
		id.Path = given
	}
	delete(t, id)
	if dueMs > 0 {
		t[id] = dueMs
	}
}

func (n *network) noteScriptCookie(payload string) {
	var set struct {
		Line, URL string
		DueMs     int64
	}
	if json.Unmarshal([]byte(payload), &set) == nil {
		n.cookies.note(set.Line, set.URL, set.DueMs)
	}
}

// noteServerCookies takes those of a response that has begun. n.mu is held.
func (n *network) noteServerCookies(address string, x *traffic.Exchange) {
	for _, cookie := range x.Cookies() {
		var due int64
		if cookie.Brief > 0 {
			due = n.now + int64(cookie.Brief/time.Millisecond)
		}
		n.cookies.note(cookie.Line, address, due)
	}
}

// expireCookies removes those that are due, and returns when the next one is, or limit.
func (n *network) expireCookies(ctx context.Context, limit int64) (int64, error) {
	var due []chromium.CookieID
	n.mu.Lock()
	maps.DeleteFunc(n.cookies, func(id chromium.CookieID, at int64) bool {
		if at <= n.now {
			due = append(due, id)
		}
		return at <= n.now
	})
	limit = slices.Min(append(slices.Collect(maps.Values(n.cookies)), limit))
	n.mu.Unlock()
	if len(due) == 0 {
		return limit, nil
	}
	return limit, n.incognito.RemoveCookies(ctx, due)
}
