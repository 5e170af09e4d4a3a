package landing

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	localeSegment = regexp.MustCompile(`^[a-z]{2}([-_][a-z]{2,4})?$`)
	signInSegment = regexp.MustCompile(`^((wp|user|admin|service)[-_]?)?((log|sign)[-_]?(in|on)|anmeld(en|ung)|connexion|inloggen|iniciar-sesion)$`)
	// These name a sign-in only by themselves: /settings/sso is an ordinary page.
	providerSegment = regexp.MustCompile(`^(auth|authenticate|authorize|sso|oauth2?|saml2?|oidc|idp|cas|adfs)$`)
	providerHost    = regexp.MustCompile(`^(login|signin|sso|auth|idp)\.`)
	botCheckSegment = regexp.MustCompile(`^((re|h)?captcha|turnstile|bot-?check)$`)
)

// route returns the segments of the path and of a route in the fragment, without a locale, an extension or an index file.
func route(u *url.URL) (segments []string) {
	whole := u.Path
	if fragment, _, _ := strings.Cut(strings.TrimPrefix(u.Fragment, "!"), "?"); strings.HasPrefix(fragment, "/") || signInSegment.MatchString(fragment) {
		whole += "/" + fragment
	}
	for segment := range strings.SplitSeq(strings.ToLower(whole), "/") {
		segment, _, _ = strings.Cut(segment, ";")
		segment = strings.TrimSuffix(segment, path.Ext(segment))
		if segment != "" && segment != "index" {
			segments = append(segments, segment)
		}
	}
	// Alone, /me is more likely a page than a language.
	if len(segments) > 0 && localeSegment.MatchString(segments[0]) && !slices.Contains([]string{"me", "my"}, segments[0]) {
		return segments[1:]
	}
	return segments
}

// samePage looks past the scheme, www, a locale, a trailing slash and the query.
func samePage(a, b *url.URL) bool {
	return strings.TrimPrefix(a.Host, "www.") == strings.TrimPrefix(b.Host, "www.") && slices.Equal(route(a), route(b))
}

// namesSignIn is true if whoever asks for u wants a sign-in page.
func namesSignIn(u *url.URL) bool {
	segments := route(u)
	if len(segments) == 0 {
		return providerHost.MatchString(u.Host)
	}
	first, last := segments[0], segments[len(segments)-1]
	startsSession := len(segments) > 1 && last == "new" && strings.HasPrefix(segments[len(segments)-2], "session")
	return signInSegment.MatchString(first) || signInSegment.MatchString(last) || startsSession ||
		len(segments) == 1 && providerSegment.MatchString(first) || isSignInRequest(u)
}

// suggestsSignIn is true if a visitor who is sent to u is probably sent there to sign in.
func suggestsSignIn(u *url.URL) bool {
	segments := route(u)
	return namesSignIn(u) || providerHost.MatchString(u.Host) || slices.ContainsFunc(segments, signInSegment.MatchString) ||
		len(segments) > 0 && providerSegment.MatchString(segments[0])
}

// isSignInRequest knows OAuth, OpenID Connect and SAML.
func isSignInRequest(u *url.URL) bool {
	query := u.Query()
	return query.Has("SAMLRequest") || query.Has("client_id") && (query.Has("redirect_uri") || query.Has("response_type"))
}

func namesBotCheck(u *url.URL) bool {
	return slices.ContainsFunc(route(u), botCheckSegment.MatchString)
}
