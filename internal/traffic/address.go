package traffic

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

// net/http refuses a request whose path has a % that begins no escape, or whose header has a control character.
// Between the browser and the proxy, each is carried as an escape with this mark after it.
const mark = "~clonegate~"

var (
	percentSigns = regexp.MustCompile(`%(?:[0-9a-fA-F]{2})?`)
	controls     = regexp.MustCompile(`[\x00-\x08\x0b-\x1f\x7f]`)
	marked       = regexp.MustCompile(`%[0-9A-F]{2}` + mark)
	pathOfTarget = regexp.MustCompile(`^(?:\w+://[^/?]*)?([^?]*)`)
)

func escaped(character string) string { return fmt.Sprintf("%%%02X%s", character, mark) }

func unescaped(text string) string {
	if !strings.Contains(text, mark) {
		return text
	}
	return marked.ReplaceAllStringFunc(text, func(escape string) string {
		character, _ := url.PathUnescape(escape[:3])
		return character
	})
}

func carried(address string) string {
	path, _, _ := strings.Cut(address, "?")
	return percentSigns.ReplaceAllStringFunc(path, func(sign string) string {
		if sign == "%" {
			return escaped(sign)
		}
		return sign
	}) + address[len(path):]
}

// Carry changes a request's header so that it reaches the proxy. It returns the address to send it to, or "" if that is its own.
func Carry(address string, header http.Header) string {
	for _, values := range header {
		for i := range values {
			values[i] = controls.ReplaceAllStringFunc(values[i], escaped)
		}
	}
	if carried(address) == address {
		return ""
	}
	return carried(address)
}

// restore makes a request that has reached the proxy what the browser wrote.
func restore(r *http.Request) {
	if r.URL.Host == "" {
		r.URL.Scheme, r.URL.Host = "http", r.Host
		if _, secure := r.Context().Value(http.LocalAddrContextKey).(secureAddr); secure || r.TLS != nil {
			r.URL.Scheme = "https"
		}
	}
	keepPath(r.URL, pathOfTarget.FindStringSubmatch(r.RequestURI)[1])
	for _, values := range r.Header {
		for i := range values {
			values[i] = unescaped(values[i])
		}
	}
}

// keepPath has u written with path as it stands. net/url would escape some characters again, and unescape others.
func keepPath(u *url.URL, path string) {
	if path := unescaped(path); path != u.EscapedPath() {
		u.Opaque = "//" + u.Host + path
	}
}

// resolveLocation keeps the browser from resolving a redirect against a carried address.
func resolveLocation(header http.Header, address string) {
	location := header.Get("Location")
	if location == "" || carried(address) == address {
		return
	}
	if base, err := url.Parse(carried(address)); err == nil {
		if target, err := base.Parse(carried(location)); err == nil {
			header.Set("Location", unescaped(target.String()))
		}
	}
}

// reescaped is an address as net/url writes it, which is how some archives hold it.
func reescaped(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		return parsed.String()
	}
	return address
}
