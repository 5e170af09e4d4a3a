package baseline

import (
	"net/url"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/judge"
	"github.com/clonegate/clonegate/internal/judge/pair"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/traffic"
)

// app is a running build, and the baseline that it is recorded in or held to.
type app struct {
	*Baseline
	*judge.Options
	address *url.URL
	origin  string
	setup   *pass.Setup
	// base is what all its passes share.
	base pass.Spec
}

// newApp takes from the baseline each setting that the options leave unset.
func newApp(b *Baseline, address string, o *judge.Options) (*app, error) {
	parsed, err := settings.ParseURL(address)
	if err != nil {
		return nil, err
	}
	a := &app{Baseline: b, Options: o, address: parsed, origin: originOf(parsed)}
	var like *archive.Archive
	if b.Salt != "" {
		like = b.replay(a.origin, nil, nil)
	}
	if a.setup, err = pass.NewSetup(o.Driving, like); err != nil {
		return nil, err
	}
	if like != nil {
		a.setup.InheritHosts(like, parsed)
	}
	a.setup.FollowsLinks = true
	a.base = pass.Spec{Setup: a.setup, Code: &pass.Code{}, Responses: &traffic.Store{ReadsOnce: a.isThirdParty}}
	for _, address := range b.Sealed {
		a.base.Responses.Seal(moving(storedOrigin, a.origin).Replace(address))
	}
	return a, nil
}

func (a *app) isThirdParty(address string) bool { return !pass.SameSite(address, a.origin) }

// live returns the pass that takes a journey on the running build. stored, which may be nil, answers for its backend and for third parties.
func (a *app) live(j archive.Journey, stored *archive.Archive) pass.Spec {
	spec := a.base.Taking(j)
	spec.URL, spec.Start, spec.Screenshots = a.address, a.rebase(j.Start), &evidence.Screenshots{}
	if stored == nil {
		return spec
	}
	spec.Backend, spec.StreamTimes = a.backend(stored), pass.TimesOf(a.setup.Rules, stored.Entries)
	return spec
}

// backend answers for the servers that a check does not ask, under a seal too. Both sides must have the same.
func (a *app) backend(stored *archive.Archive) *pass.Backend {
	isBackend := backendOf(a.Baseline.Backend, a.origin)
	return &pass.Backend{Archive: stored, Answers: func(method, address string) bool {
		return isBackend(method, address) || a.isThirdParty(address) && slices.ContainsFunc(stored.Entries, func(e archive.Entry) bool { return e.URL == address && e.Method == method })
	}}
}

// stored returns the pass that takes a journey on the responses that were recorded.
func (a *app) stored(j archive.Journey, responses *archive.Archive) pass.Spec {
	spec := a.base.Taking(j)
	spec.Archive, spec.Screenshots, spec.Responses = responses, &evidence.Screenshots{}, &traffic.Store{}
	spec.Responses.Seal(a.base.Responses.Sealed()...)
	spec.Backend = a.backend(responses)
	return spec
}

// rebase moves an address that lies in the recorded app's folder into the running build's, such as a preview's /pr-12/.
func (a *app) rebase(start string) string {
	folder := func(address string) string {
		address, _, _ = strings.Cut(address, "?")
		return address[:strings.LastIndex(address, "/")+1]
	}
	if rest, inside := strings.CutPrefix(start, folder(a.Start)); inside && start != "" {
		return folder(a.address.RequestURI()) + rest
	}
	return start
}

// pair holds the running build to the baseline's journeys, and to any that is made from one.
func (a *app) pair() *pair.Pair {
	responsesOf := func(taken archive.Journey) *archive.Archive {
		j := a.journeys[slices.IndexFunc(a.journeys, func(j *journey) bool { return j.Name == taken.Name })]
		return a.replay(a.origin, j.responses, a.bodies)
	}
	return &pair.Pair{
		Options: a.Options, Setup: a.setup, Stored: true,
		Reference: func(j archive.Journey) pass.Spec { return a.stored(j, responsesOf(j)) },
		Copy:      func(j archive.Journey) pass.Spec { return a.live(j, responsesOf(j)) },
	}
}
