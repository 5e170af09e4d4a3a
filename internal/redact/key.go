package redact

import (
	"slices"
	"strings"
)

var defaultPorts = map[string]string{"http": ":80", "ws": ":80", "https": ":443", "wss": ":443"}

// Key returns what a request is matched on: "METHOD URL", the URL redacted, without its
// fragment, default port and volatile query keys. The order of the other keys counts.
func (r Rules) Key(method, rawURL string) string {
	rawURL, _, _ = strings.Cut(rawURL, "#")
	address, query, _ := strings.Cut(URL(rawURL), "?")
	if scheme, rest, absolute := strings.Cut(address, "://"); absolute {
		scheme = strings.ToLower(scheme)
		host, path, _ := strings.Cut(rest, "/")
		address = scheme + "://" + strings.TrimSuffix(strings.ToLower(host), defaultPorts[scheme]) + "/" + path
	}
	query = strings.Join(slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(r.VolatileQueryKeys, name) || slices.Contains(r.VolatileQueryKeys, unescape(name))
	}), "&")
	if query != "" {
		address += "?" + query
	}
	return method + " " + address
}

// Query returns the decoded values of each key in the query of a URL or a Key.
// Unlike net/url it drops nothing that is malformed.
func Query(rawURL string) map[string][]string {
	rawURL, _, _ = strings.Cut(rawURL, "#")
	_, query, _ := strings.Cut(rawURL, "?")
	values := map[string][]string{}
	for pair := range strings.SplitSeq(query, "&") {
		if name, value, _ := strings.Cut(pair, "="); pair != "" {
			values[unescape(name)] = append(values[unescape(name)], unescape(value))
		}
	}
	return values
}

// DifferingKeys returns, sorted, the query keys whose values differ between two URLs or Keys.
func DifferingKeys(a, b string) []string {
	left, right := Query(a), Query(b)
	var keys []string
	for key, values := range left {
		if !slices.Equal(values, right[key]) {
			keys = append(keys, key)
		}
	}
	for key := range right {
		if _, shared := left[key]; !shared {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// Nearest returns the candidate Key that is closest to a request, or "" when there is none.
// If declaring some query keys volatile would make the two match, it returns those as well.
func (r Rules) Nearest(method, rawURL string, candidates []string) (nearest string, volatileKeys []string) {
	key := r.Key(method, rawURL)
	var best []int
	for _, candidate := range candidates {
		if d := distance(key, candidate); best == nil || slices.Compare(d, best) < 0 {
			nearest, best = candidate, d
		}
	}
	keys := DifferingKeys(key, nearest)
	wider := Rules{VolatileQueryKeys: append(keys, r.VolatileQueryKeys...)}
	nearestMethod, nearestURL, _ := strings.Cut(nearest, " ")
	if len(keys) == 0 || wider.Key(method, rawURL) != wider.Key(nearestMethod, nearestURL) {
		return nearest, nil
	}
	return nearest, keys
}

// distance ranks a candidate by its address first, then its method, then its query.
func distance(key, candidate string) []int {
	method, target, _ := strings.Cut(key, " ")
	otherMethod, otherTarget, _ := strings.Cut(candidate, " ")
	address, query, _ := strings.Cut(target, "?")
	otherAddress, otherQuery, _ := strings.Cut(otherTarget, "?")
	if address != otherAddress {
		return []int{unshared(address, otherAddress), unshared(method, otherMethod)}
	}
	return []int{0, unshared(method, otherMethod), len(DifferingKeys(key, candidate)), unshared(query, otherQuery)}
}

// unshared counts the bytes of a and b outside their common beginning and end.
func unshared(a, b string) int {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) + len(b)
}
