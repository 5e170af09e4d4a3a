package traffic

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/traffic/upstream"
)

var errSealed = errors.New("the network is sealed, and no response to this is stored")

// Outgoing is something that a page tries to send.
type Outgoing struct {
	// Kind is explore.Request, Navigation, SocketMessage or Beacon.
	Kind, Method, URL string
	// Resource is what the browser wants, as in an archive.
	Resource string
	Header   http.Header
	Body     []byte
	// Unread, if set, is why Body is not all of it.
	Unread string
	// ReplacesIn names the frame in which a navigation cancels the one before it.
	ReplacesIn string
}

func (o Outgoing) method() string { return explore.EffectiveMethod(o.Method, o.URL, o.Header) }

// Seal keeps everything from the network until the proxy closes. A recording proxy first fetches the source maps that it still can.
func (p *Proxy) Seal(ctx context.Context) {
	if !p.SendRules().Sealed {
		p.FetchSourceMaps(ctx)
		p.seal()
	}
}

// route returns where the answer to out comes from. If there is none, held tells what is held back from a read that is not covered.
func (p *Proxy) route(out Outgoing) (from source, held bool) {
	rules, method := p.SendRules(), out.method()
	if stub := p.stubFor(out.Method, out.URL, out.Resource); stub != nil {
		return stub, false
	}
	// No server hears of what a stored backend answers.
	if p.stored != nil && p.stored.Answers != nil && p.stored.has(out.Method, out.URL) && p.stored.Answers(out.Method, out.URL) && out.Kind == explore.Request {
		return p.stored, false
	}
	route := rules.Route(out.Kind, method, out.URL)
	// A read of a blocked host fails the same under a seal, and nothing is left unseen.
	if parsed, err := url.Parse(out.URL); err == nil && route == explore.StoredOnly && out.Kind == explore.Request && p.hosts.Blocks(parsed) {
		return blocked{}, false
	}
	address := p.rules.Key("", out.URL)
	if route == explore.Send && rules.Holding && !rules.Step.Scripted && p.shared.isSealed(address) {
		route = explore.StoredOnly
	}
	// What a page sends in order to load is not sent twice, but it needs the answer each time.
	loadsAgain := out.Kind != explore.Beacon && explore.Writes(method) && (route == explore.Hold && explore.Navigates(rules.Step.Do) || !rules.Holding && !rules.SigningIn && p.shared.WritesOnce)
	once := route == explore.Send && out.Kind == explore.Request && !explore.Writes(method) && p.shared.ReadsOnce != nil && p.shared.ReadsOnce(out.URL)
	if route == explore.StoredOnly || loadsAgain || once {
		if stored := p.storedAnswer(out, route != explore.StoredOnly); stored != nil {
			return stored, false
		}
	}
	if route == explore.Send {
		p.shared.noteAddress(address, false)
		return p.sourceFor(out), false
	}
	if rules.Sealed && !explore.Writes(method) {
		p.shared.noteAddress(address, true)
	}
	return nil, route == explore.Hold
}

func (p *Proxy) sourceFor(out Outgoing) source {
	if p.live == nil || p.stored != nil && p.stored.Answers(out.Method, out.URL) {
		return p.stored
	}
	return p.live
}

// Holds decides on traffic that has not come to the proxy yet, and notes it if it is held back.
// That is best for a navigation, which only the browser can drop without showing an error page.
func (p *Proxy) Holds(out Outgoing) bool {
	from, held := p.route(out)
	if held || from == nil && out.Kind == explore.Navigation {
		p.hold(out)
		return true
	}
	return false
}

func (p *Proxy) hold(out Outgoing) {
	p.note(archive.Held{Kind: out.Kind, Method: out.method(), URL: out.URL, Sent: p.sent(out)}, out.ReplacesIn)
}

// sent is what the gate compares of out. Its secrets are learnt here, and replaced when all passes are over.
func (p *Proxy) sent(out Outgoing) archive.Sent {
	p.learnRequest(out.URL, out.Header)
	p.secrets.LearnSent(out.Body)
	if out.Unread != "" {
		return archive.Sent{Fields: evidence.SentFields(out.Header, nil), Unread: out.Unread}
	}
	return archive.Sent{Fields: evidence.SentFields(out.Header, p.secrets.ReplaceBytes(out.Body))}
}

// answersPreflight permits, without asking the server, a request that is not going to reach it.
func (p *Proxy) answersPreflight(w http.ResponseWriter, r *http.Request) bool {
	method := r.Header.Get("Access-Control-Request-Method")
	if r.Method != http.MethodOptions || method == "" {
		return false
	}
	rules, url := p.SendRules(), r.URL.String()
	if rules.Route(explore.Request, explore.EffectiveMethod(method, url, nil), url) == explore.Send && !p.shared.isSealed(p.rules.Key("", url)) {
		return false
	}
	w.Header().Set("Access-Control-Allow-Origin", r.Header.Get("Origin"))
	w.Header().Set("Access-Control-Allow-Methods", method)
	w.Header().Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
	w.Header().Set("Access-Control-Allow-Credentials", "true")
	w.WriteHeader(http.StatusNoContent)
	return true
}

// notCovered is the source for a read that may not go out, and that no stored response answers.
type notCovered struct{}

func (notCovered) prepare(x *Exchange, _ *http.Request, _ []byte) func() answer {
	return func() answer {
		x.record.Outcome, x.record.Error, x.record.NotCovered, x.record.Repeat = archive.Failed, errSealed.Error(), true, true
		return answer{}
	}
}

func (n notCovered) socket(x *Exchange, r *http.Request) socketAnswer {
	n.prepare(x, r, nil)()
	return socketAnswer{}
}

// blocked is the source for a host that is ruled out.
type blocked struct{ notCovered }

func (blocked) prepare(x *Exchange, _ *http.Request, _ []byte) func() answer {
	return func() answer {
		x.record.Outcome, x.record.Error, x.record.Repeat = archive.Failed, upstream.ErrBlocked.Error(), true
		return answer{}
	}
}
