package facts

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// cookie is one Set-Cookie line, or one assignment to document.cookie.
type cookie struct {
	// id is the same for cookies that replace each other.
	id, name, value string
	// attributes read alike wherever and whenever the cookie was set.
	attributes string
	deleted    bool
}

// generatedPart is what frameworks add to a cookie's name for one visit or one site.
var generatedPart = regexp.MustCompile(`[A-Za-z\d]{16,}`)

func cookieName(name string) string {
	return generatedPart.ReplaceAllStringFunc(cmp.Or(name, "(no name)"), func(part string) string {
		if strings.ContainsAny(part, "0123456789") {
			return "…"
		}
		return part
	})
}

// parseCookie is as lenient as a browser, which net/http is not. now is zero if the date is not known.
func parseCookie(line, address string, now time.Time) cookie {
	parts, attributes := strings.Split(line, ";"), map[string]string{}
	name, value, named := strings.Cut(parts[0], "=")
	if !named {
		name, value = "", name
	}
	for _, part := range parts[1:] {
		key, text, _ := strings.Cut(part, "=")
		attributes[strings.ToLower(strings.TrimSpace(key))] = strings.TrimSpace(text)
	}
	from, err := url.Parse(address)
	if err != nil {
		from = &url.URL{}
	}
	path := attributes["path"]
	if !strings.HasPrefix(path, "/") {
		path = cmp.Or(from.Path[:max(0, strings.LastIndexByte(from.Path, '/'))], "/")
	}
	words := []string{"Path=" + path}
	domain := strings.ToLower(strings.TrimPrefix(attributes["domain"], "."))
	switch {
	case domain == "":
	case strings.HasSuffix("."+from.Hostname(), "."+domain):
		words = append(words, "for subdomains too")
	default:
		words = append(words, "Domain="+domain)
	}
	for _, flag := range []string{"Secure", "HttpOnly", "Partitioned"} {
		if _, set := attributes[strings.ToLower(flag)]; set {
			words = append(words, flag)
		}
	}
	if sameSite := attributes["samesite"]; sameSite != "" {
		words = append(words, "SameSite="+strings.ToLower(sameSite))
	}
	lifetime := lifetimeOf(attributes, now)
	name = strings.TrimSpace(name)
	return cookie{
		id: name + "\n" + domain + "\n" + path, name: cookieName(name), value: strings.TrimSpace(value),
		attributes: strings.Join(append(words, lifetime), "; "), deleted: lifetime == deleted,
	}
}

const deleted = "deleted"

// lifetimeOf rounds, because a date is only exact to the second, and a server reads its clock twice.
func lifetimeOf(attributes map[string]string, now time.Time) string {
	seconds, err := strconv.ParseInt(attributes["max-age"], 10, 64)
	if err != nil {
		end, isDate := parseCookieDate(attributes["expires"])
		switch {
		case !isDate:
			return "until the browser closes"
		case now.IsZero() && end.Year() > 2000:
			return "until a date"
		case now.IsZero():
			return deleted
		}
		seconds = end.Unix() - now.Unix()
	}
	const minute, hour, day = 60, 3600, 86400
	// Browsers keep no cookie longer.
	const longest = 400 * day
	in := func(unit float64) float64 { return math.Round(float64(min(seconds, longest)) / unit) }
	switch {
	case seconds <= 0:
		return deleted
	case in(minute) < 100:
		return fmt.Sprintf("for %v min", in(minute))
	case in(hour) < 60:
		return fmt.Sprintf("for %v h", in(hour))
	}
	return fmt.Sprintf("for %v days", in(day))
}

func parseCookieDate(text string) (time.Time, bool) {
	text, _, _ = strings.Cut(text, " (")
	// The last is what a script's Date gives as text.
	for _, layout := range []string{time.RFC1123, "Mon, 02-Jan-2006 15:04:05 MST", "Mon, 02-Jan-06 15:04:05 MST", "Mon, 2 Jan 2006 15:04:05 MST", time.RFC1123Z, "Mon Jan 02 2006 15:04:05 GMT-0700"} {
		if date, err := time.Parse(layout, text); err == nil {
			return date, true
		}
	}
	date, err := http.ParseTime(text)
	return date, err == nil
}
