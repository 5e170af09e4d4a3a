package pass

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/evidence/landing"
	"github.com/clonegate/clonegate/internal/explore"
)

// land fills in Landing, and refuses a pass that its storage state gave nothing.
func (r *Result) land(spec Spec) error {
	state := spec.givenState()
	signedIn := state != nil
	if spec.Archive != nil {
		signedIn = spec.Archive.Environment.LoggedIn
	}
	// A form's sign-in has been seen to work. What another page shows after it, or this one when its requests fail, is how the app behaves.
	tried := spec.Start != ""
	if spec.account().name != "" {
		tried = tried || slices.ContainsFunc(spec.Conditions, explore.AltersAnswers)
		signedIn = !tried
	}
	r.Landing = landing.Of(landing.Visit{
		Asked: r.Address, SignedIn: signedIn, Unauthorized: r.unauthorized(), Checkpoints: r.Checkpoints, Actions: r.Actions,
		HeadersOf: func(address string) []archive.Header { return r.documentAt(spec.Setup.Rules, address).Headers },
	})
	// That a page is only for those who have signed in is how the app behaves.
	if tried && !signedIn && r.Landing.Obstacle != landing.BotCheck {
		r.Landing.Obstacle = ""
	}
	if state == nil || spec.Archive != nil {
		return nil
	}
	// The sign-in may be kept for an API or a provider on another host.
	return state.CheckApplies(append([]*url.URL{spec.URL}, r.asked()...), time.Now())
}

func (r *Result) asked() (addresses []*url.URL) {
	for _, record := range r.Traffic {
		if address, err := url.Parse(record.URL); err == nil {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// unauthorized is true if some request for the site's own data got 401, and no later try of it got through.
func (r *Result) unauthorized() bool {
	refused := map[string]bool{}
	for _, record := range r.Traffic {
		address, _, _ := strings.Cut(record.URL, "?")
		if (record.Resource == "fetch" || record.Resource == "xhr") && siteOf(address) == siteOf(r.Address) {
			refused[address] = record.Status == http.StatusUnauthorized
		}
	}
	return slices.Contains(slices.Collect(maps.Values(refused)), true)
}

// siteOf gives app.example.com and api.example.com one name.
func siteOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	site, _ := publicsuffix.EffectiveTLDPlusOne(parsed.Hostname())
	return cmp.Or(site, parsed.Hostname())
}

// StorageNotes names the cookies of the storage state that page did not get because they have expired.
func (s *Setup) StorageNotes(page *url.URL) []string {
	if s.storage == nil || page == nil {
		return nil
	}
	names := s.storage.Expired(page, time.Now())
	if len(names) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("these cookies of the storage state have expired, and were not sent to %s: %.200s", page.Host, strings.Join(names, ", "))}
}

// SameSite is true for two addresses of one owner, such as app.example.com and api.example.com.
func SameSite(a, b string) bool { return siteOf(a) == siteOf(b) }
