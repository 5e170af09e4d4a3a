package testsite

import (
	"flag"
	"testing"
)

// Slow skips a test under -short. It is for one that needs a browser, npm or a database, or that builds a program. Serve calls it.
func Slow(t T) {
	t.Helper()
	if testing.Short() {
		t.Skip("slow")
	}
}

// SlowExamples skips a package's examples under -short, since an example cannot skip itself. TestMain calls it.
func SlowExamples() {
	flag.Parse()
	if testing.Short() {
		_ = flag.Set("test.skip", "^Example")
	}
}
