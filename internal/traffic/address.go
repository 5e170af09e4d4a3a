package traffic

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

// barePercent stands for a % that begins no escape, between the browser and the proxy. net/http refuses a path that has one.
const barePercent = "%25~clonegate~"

var (
	percentSigns = regexp.MustCompile(`%(?:[0-9a-fA-F]{2})?`)
	pathOfTarget = regexp.MustCompile(`^(?:\w+://[^/?]*)?([^?]*)`)
)

// Carried returns the address under which a request reaches the proxy, or "" if that is its own.
func Carried(address string) string {
	path, _, _ := strings.Cut(address, "?")
	carried := percentSigns.ReplaceAllStringFunc(path, func(sign string) string {
		if sign == "%" {
			return barePercent
		}
		return sign
	})
	if carried == path {
		return ""
	}
	return carried + address[len(path):]
}

// restoreURL makes a request's URL whole, with the path as the browser wrote it. net/url would escape some again, and unescape others.
func restoreURL(r *http.Request) {
	if r.URL.Host == "" {
		r.URL.Scheme, r.URL.Host = "http", r.Host
		if r.TLS != nil {
			r.URL.Scheme = "https"
		}
	}
	if path := strings.ReplaceAll(pathOfTarget.FindStringSubmatch(r.RequestURI)[1], barePercent, "%"); path != r.URL.EscapedPath() {
		r.URL.Opaque = "//" + r.URL.Host + path
	}
}

// reescaped is an address as net/url writes it, which is how some archives hold it.
func reescaped(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		return parsed.String()
	}
	return address
}
