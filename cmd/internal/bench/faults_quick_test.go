//go:build linux

package bench_test

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/testsite"
)

func faultNamed(name string) fault {
	return faults[slices.IndexFunc(faults, func(f fault) bool { return f.name == name })]
}

// TestFaults strikes while the origin holds a request, so that each fault lands at the same point on any machine.
func TestFaults(t *testing.T) {
	testsite.Slow(t)
	shared := newRig(t)
	for _, c := range []struct{ fault, command, url, ending string }{
		{"browser killed", "capture", "/data?500", "clear error"},
		{"renderer killed", "capture", "/data?500", "clear error"},
		{"GPU process killed", "capture", "/data?500", "clear error"},
		{"network process killed", "capture", "/data?500", "clear error"},
		{"origin resets", "capture", "/", "clear error"},
		{"SIGTERM", "gate", "/app.js", "clear error"},
		{"SIGKILL", "gate without --out", "/app.js", "ended by the signal"},
		{"archive disk full", "capture", "/app.js", "clear error"},
		{"temp disk full", "capture", "/app.js", "clear error"},
	} {
		t.Run(c.fault, func(t *testing.T) {
			r := &rig{t: t, binary: shared.binary, clean: map[string]*round{}}
			ending, x := r.judge(c.command, faultNamed(c.fault), moment{url: c.url}, 1)
			g := NewWithT(t)
			g.Expect(x.struck.Load()).To(BeTrue(), "the fault found nothing to hit: %s", &x.stderr)
			g.Expect(x.problems).To(BeEmpty())
			g.Expect(ending).To(Equal(c.ending))
		})
	}
	t.Run("network process killed as it starts", func(t *testing.T) {
		r := &rig{t: t, binary: shared.binary, clean: map[string]*round{}}
		ending, x := r.judge("capture", faultNamed("network process killed"), moment{after: 1}, 1)
		NewWithT(t).Expect(x.problems).To(BeEmpty(), ending)
	})
}
