package derive

import (
	"testing"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
)

func TestARedirectToTheLoginIsARefusal(t *testing.T) {
	for location, want := range map[string]bool{"/books/7": true, "/login": false} {
		headers := scenario.Object{}.With("location", location)
		if got := accepted(scenario.Response{Status: 302, Object: scenario.Object{}.With("headers", headers)}); got != want {
			t.Errorf("a redirect to %s counts as accepted: %v", location, got)
		}
	}
}
