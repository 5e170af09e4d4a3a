package redact

import (
	"regexp"
	"slices"
	"strings"
)

var (
	authScheme = regexp.MustCompile(`(?i)^(basic|bearer|digest|dpop|negotiate|ntlm|token) +\S`)
	// nextCookie finds the start of a cookie that a tool folded into the same Set-Cookie line.
	nextCookie  = regexp.MustCompile(`,\s*[^\s;,=]+=`)
	linkTarget  = regexp.MustCompile(`<[^>]*>`)
	refresh     = regexp.MustCompile(`(?is)^([\d.\s]*[;,]\s*(?:url\s*=\s*)?['"]?)(.*?)(['"]?\s*)$`)
	opaqueRun   = regexp.MustCompile(`[A-Za-z0-9]{20,}|[0-9a-fA-F-]{36}`)
	urlHeaders  = set(`referer location content-location ping-from ping-to sourcemap x-sourcemap :path`)
	tokenLabels = set(`auth authorization bearer basic token access_token access-token accesstoken jwt apikey api_key api-key`)
)

// Header returns the value to store for a request or response header.
func (r Rules) Header(name, value string) string {
	name = strings.ToLower(strings.TrimSpace(name))
	if strings.Contains(value, "\n") {
		lines := strings.Split(value, "\n")
		for i, line := range lines {
			lines[i] = r.Header(name, line)
		}
		return strings.Join(lines, "\n")
	}
	switch {
	case value == "", strings.HasPrefix(name, "access-control-"), strings.HasPrefix(name, "content-security-policy"):
		return value
	case name == "cookie":
		cookies := strings.Split(value, ";")
		for i, cookie := range cookies {
			cookies[i] = r.cookie(cookie)
		}
		return strings.Join(cookies, ";")
	case name == "set-cookie":
		return r.setCookies(value)
	case name == "sec-websocket-protocol":
		return subprotocols(value)
	case name == "location":
		return ReadableURL(value)
	case urlHeaders[name]:
		return URL(value)
	case name == "link":
		return Text(linkTarget.ReplaceAllStringFunc(value, func(target string) string {
			return "<" + URL(target[1:len(target)-1]) + ">"
		}))
	case name == "refresh":
		if parts := refresh.FindStringSubmatch(value); parts != nil {
			return parts[1] + URL(parts[2]) + parts[3]
		}
	case secretName(name):
		// A page can read a token from a response's header, and send it back.
		if onlyStandIns(value) && !authScheme.MatchString(value) {
			return value
		}
		if scheme := authScheme.FindStringSubmatch(value); scheme != nil {
			return scheme[1] + " " + Placeholder
		}
		return Placeholder
	case strings.HasPrefix(value, "Bearer ") && !strings.HasSuffix(name, "-authenticate"):
		return "Bearer " + Placeholder
	}
	return Text(value)
}

// cookie blanks one name=value. An empty value stays empty, since pages test for that, and a stand-in stays.
func (r Rules) cookie(pair string) string {
	name, value, named := strings.Cut(pair, "=")
	value = strings.TrimSpace(value)
	switch {
	case strings.TrimSpace(pair) == "", named && slices.Contains(r.KeptCookies, strings.TrimSpace(name)):
		return pair
	case !named:
		return pair[:len(pair)-len(strings.TrimLeft(pair, " "))] + Placeholder
	case value == "", value == `""`, onlyStandIns(value):
		return pair
	}
	return name + "=" + Placeholder
}

// setCookies keeps the attributes, so a cookie that was deleted is deleted in a replay too.
func (r Rules) setCookies(value string) string {
	var out strings.Builder
	for {
		pair, attributes, hasAttributes := strings.Cut(value, ";")
		if first, _, folded := strings.Cut(pair, ", "); folded && r.cookie(first) == first && strings.Contains(pair[len(first):], "=") {
			// A kept cookie must not shelter the one after it.
			out.WriteString(first + ",")
			value = value[len(first)+1:]
			continue
		}
		out.WriteString(r.cookie(pair))
		if !hasAttributes {
			return out.String()
		}
		next := nextCookie.FindStringIndex(attributes)
		if next == nil {
			return out.String() + ";" + attributes
		}
		out.WriteString(";" + attributes[:next[0]+1])
		value = attributes[next[0]+1:]
	}
}

// subprotocols blanks the tokens that pages smuggle into the only WebSocket header they can set.
func subprotocols(value string) string {
	offers := strings.Split(value, ",")
	labelled := false
	for i, offer := range offers {
		name := strings.TrimSpace(offer)
		label := tokenLabels[strings.ToLower(name)]
		if name != "" && !label && (labelled || secretName(name) || jwt.MatchString(name) || opaqueRun.MatchString(name)) {
			offers[i] = strings.Replace(offer, name, Placeholder, 1)
		}
		labelled = label
	}
	return strings.Join(offers, ",")
}
