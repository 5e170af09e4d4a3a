package traffic

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// keptSeconds matches KEPT_SECONDS in cookies.js: the browser keeps a cookie at least this long, and the driver removes it if it is due sooner.
const keptSeconds = 86400

// SetCookie is a cookie that a response sets.
type SetCookie struct {
	Line string
	// Brief is its lifetime, if the driver has to end it.
	Brief time.Duration
}

// Cookies returns, once Begun is closed, those that a driven response sets.
func (x *Exchange) Cookies() []SetCookie { return x.cookies }

// CookieAttribute returns the last value of an attribute in a Set-Cookie line.
func CookieAttribute(line, name string) (value string) {
	for _, attribute := range strings.Split(line, ";")[1:] {
		if key, given, _ := strings.Cut(attribute, "="); strings.EqualFold(strings.TrimSpace(key), name) {
			value = strings.TrimSpace(given)
		}
	}
	return value
}

// putCookiesOnPageTime keeps the real clock from ending a cookie. sent is when the server answered, for one that gives no Date.
func (x *Exchange) putCookiesOnPageTime(header http.Header, sent time.Time) {
	if date, err := http.ParseTime(header.Get("Date")); err == nil {
		sent = date
	}
	for i, line := range header["Set-Cookie"] {
		cookie := SetCookie{Line: line}
		if seconds, limited := lifetime(line, sent); limited && seconds > 0 {
			if seconds < keptSeconds {
				cookie.Brief = time.Duration(seconds) * time.Second
			}
			header["Set-Cookie"][i] = fmt.Sprintf("%s; Max-Age=%d", line, max(seconds, keptSeconds))
		}
		x.cookies = append(x.cookies, cookie)
	}
}

func lifetime(line string, sent time.Time) (seconds int64, limited bool) {
	if seconds, err := strconv.ParseInt(CookieAttribute(line, "max-age"), 10, 64); err == nil {
		return seconds, true
	}
	// net/http knows the forms that a cookie's date takes.
	dated, err := http.ParseSetCookie("a=; Expires=" + CookieAttribute(line, "expires"))
	if err != nil || dated.Expires.IsZero() {
		return 0, false
	}
	return int64(dated.Expires.Sub(sent) / time.Second), true
}
