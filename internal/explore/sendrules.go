package explore

import (
	"net/url"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
)

// The kinds of traffic.
const (
	Request       = "request"
	Navigation    = "navigation"
	SocketMessage = "websocket-message"
	// Beacon is a request whose answer the page never sees.
	Beacon = "beacon"
)

// Route is what becomes of a piece of traffic.
type Route int

// The routes.
const (
	Send Route = iota
	// Hold keeps it on this machine, and fails it in the page.
	Hold
	// StoredOnly answers it from the responses that are stored already, or else not at all.
	StoredOnly
)

// SendRules say what may reach a server at one moment of a journey.
type SendRules struct {
	Exemptions Exemptions
	// Disposable is the origin of an app whose data may be changed, or "".
	Disposable string
	// Follows is the origin within which plain links are followed, or "".
	Follows string

	Step archive.Action
	// Holding begins with the first step that operates anything, and Sealed with the first sealed one.
	// Both last, because a handler can act late.
	Holding, Sealed bool
	// SigningIn is set during the steps of a sign-in, which count as part of the load.
	SigningIn bool
}

// Route decides on traffic of one kind. method is the effective one.
func (r SendRules) Route(kind, method, rawURL string) Route {
	if kind == SocketMessage {
		method = "WS"
	}
	if kind == Navigation && (r.mayNavigate() || r.follows(rawURL)) {
		kind = Request
	}
	isRead := kind == Request && !Writes(method)
	switch {
	case r.disposes(method, rawURL) && (kind != Navigation || !r.followsLink()):
		return Send
	case r.Sealed && isRead:
		return StoredOnly
	case r.Sealed:
		return Hold
	case isRead, !r.Holding && kind != Beacon, r.Exemptions.Names(method, rawURL):
		return Send
	}
	return Hold
}

// Reaches reports whether anything at all may be sent to an address.
func (r SendRules) Reaches(method, rawURL string) bool {
	return !r.Sealed || r.disposes(method, rawURL) || r.disposes("WS", strings.Replace(rawURL, "http", "ws", 1))
}

// HoldsNavigations reports whether the page is kept from going to another of its own.
func (r SendRules) HoldsNavigations() bool {
	return r.Holding && !r.mayNavigate() && (r.Follows == "" || r.Sealed) && (r.Disposable == "" || r.followsLink())
}

func (r SendRules) follows(rawURL string) bool {
	return r.Follows != "" && !r.Sealed && strings.HasPrefix(rawURL, r.Follows+"/") && refuseAddress(rawURL) == nil
}

// Permits reports whether a control may be operated now, in spite of an objection, which may be nil.
func (r SendRules) Permits(objection *Objection) bool {
	return objection == nil || r.Sealed || r.Follows != "" && objection.IsPlainLink()
}

func (r SendRules) mayNavigate() bool { return r.Step.Scripted || Navigates(r.Step.Do) }

// followsLink is true for a step that was sealed only to keep the journey on its page.
func (r SendRules) followsLink() bool {
	return slices.Contains([]string{ruleNavigation, ruleDownload, ruleNewContext, ruleCrossOrigin}, r.Step.Sealed)
}

// disposes takes an allowed request for the app's own, since that is how its API on another host is named.
func (r SendRules) disposes(method, rawURL string) bool {
	u, err := url.Parse(rawURL)
	if r.Disposable == "" || err != nil {
		return false
	}
	return strings.Replace(u.Scheme, "ws", "http", 1)+"://"+u.Host == r.Disposable || r.Exemptions.Names(method, rawURL)
}
