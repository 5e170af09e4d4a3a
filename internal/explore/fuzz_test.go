package explore_test

import (
	"strings"
	"testing"

	"github.com/clonegate/clonegate/internal/explore"
)

func FuzzParseExemptions(f *testing.F) {
	f.Add("POST /graphql")
	f.Add("WS wss://*.shop.test:8/a/*?b=*")
	f.Add("POST /\xff")
	f.Fuzz(func(t *testing.T, pattern string) {
		exemptions, err := explore.ParseExemptions([]string{pattern})
		if err == nil && (explore.SendRules{Exemptions: exemptions, Holding: true}).Route("request", "DELETE", "https://shop.test/a") == explore.Send && !strings.Contains(strings.ToUpper(pattern), "DELETE") {
			t.Errorf("%q lets another method through", pattern)
		}
	})
}
