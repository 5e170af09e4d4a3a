package testsite

import (
	"flag"
	"testing"
)

// Slow skips a test under -short. It is for one that needs a browser, npm or a database, or that builds a program. Serve calls it.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("slow")
	}
}

// SlowExamples is the TestMain of a package whose examples are slow, since an example cannot skip itself.
func SlowExamples(m *testing.M) {
	flag.Parse()
	if testing.Short() {
		_ = flag.Set("test.skip", "^Example")
	}
	m.Run()
}
