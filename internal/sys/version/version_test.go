package version

import (
	"testing"

	"github.com/clonegate/clonegate/internal/testsite"
)

func TestAReleaseIsNamedByTheLinker(t *testing.T) {
	testsite.Slow(t)
	t.Cleanup(func() { release = "" })
	for _, build := range []struct{ linked, want string }{{"", "devel"}, {"v1.2.3", "v1.2.3"}} {
		if release = build.linked; String() != build.want {
			t.Errorf("linked as %q, the build is called %q, not %q", build.linked, String(), build.want)
		}
	}
}
