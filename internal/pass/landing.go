package pass

import (
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/landing"
)

// land fills in Landing, and refuses a pass that its storage state gave nothing.
func (r *Result) land(spec Spec) error {
	state := spec.Setup.storage
	signedIn := state != nil
	if spec.Archive != nil {
		signedIn = spec.Archive.Environment.LoggedIn
	}
	r.Landing = landing.Of(landing.Visit{
		Asked: r.Address, SignedIn: signedIn, Checkpoints: r.Checkpoints, Actions: r.Actions,
		HeadersOf: func(address string) []archive.Header { return r.documentAt(spec.Setup.Rules, address).Headers },
	})
	if state == nil || spec.Archive != nil {
		return nil
	}
	// The sign-in may be kept for an API or a provider on another host.
	addresses := []*url.URL{spec.URL}
	for _, record := range r.Traffic {
		if address, err := url.Parse(record.URL); err == nil {
			addresses = append(addresses, address)
		}
	}
	return state.CheckApplies(addresses, time.Now())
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
	return []string{fmt.Sprintf("these cookies of --storage-state have expired, and were not sent to %s: %.200s", page.Host, strings.Join(names, ", "))}
}
