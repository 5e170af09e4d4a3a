package gatetest

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/onsi/ginkgo/v2"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/suite"
	"github.com/clonegate/clonegate/internal/sys/display"
	"github.com/clonegate/clonegate/reports/suitereport"
)

type testKey struct{}

// For returns the context for checks in a plain Go test. With it, a check that gives no verdict fails t, artefacts
// are kept if t fails, and work stops just before go test's timeout, so that there is time to clean up.
func For(t testing.TB) context.Context {
	ctx := context.WithValue(t.Context(), testKey{}, t)
	if timed, ok := t.(interface{ Deadline() (time.Time, bool) }); ok {
		if deadline, ok := timed.Deadline(); ok {
			margin := min(time.Until(deadline)/20, 5*time.Second)
			var cancel context.CancelFunc
			ctx, cancel = context.WithDeadlineCause(ctx, deadline.Add(-margin), errors.New("go test's -timeout is about to run out"))
			t.Cleanup(cancel)
		}
	}
	return Context(ctx)
}

// host is the spec or the test that a call comes from. The zero host is a test that did not use For.
type host struct {
	t      testing.TB
	inSpec bool
}

func hostOf(ctx context.Context) host {
	if t, ok := ctx.Value(testKey{}).(testing.TB); ok && !specs.running.Load() {
		return host{t: t}
	}
	return host{inSpec: specs.running.Load() || ctx.Value("GINKGO_SPEC_CONTEXT") != nil}
}

func (h host) known() bool { return h.inSpec || h.t != nil }

func (h host) name() string {
	if h.t != nil {
		return h.t.Name()
	}
	if h.inSpec {
		return ginkgo.CurrentSpecReport().FullText()
	}
	return ""
}

// atEnd calls f when the spec or test is over. For a call from BeforeAll or BeforeSuite,
// that is after all the specs that it prepared, and failed is true if any of them did.
func (h host) atEnd(f func(failed bool)) {
	if h.t != nil {
		h.t.Cleanup(func() { f(h.t.Failed()) })
		return
	}
	before := specs.failures.Load()
	ginkgo.DeferCleanup(func() { f(ginkgo.CurrentSpecReport().Failed() || specs.failures.Load() > before) })
}

// entry is a check as Ginkgo prints it. In JSON it is the check itself.
type entry struct{ suite.Check }

func (e entry) String() string { return suitereport.Check(e.Check) }

func (h host) attach(check suite.Check) {
	if h.inSpec {
		ginkgo.GinkgoHelper()
		ginkgo.AddReportEntry(suite.EntryName, entry{check}, ginkgo.ReportEntryVisibilityFailureOrVerbose)
		return
	}
	plainChecks.Add(1)
	if check.Verdict == gate.NoVerdict {
		plainUnjudged.Add(1)
	}
	notify(suite.Notice{Check: &check, Test: h.name()})
	if h.t != nil {
		// It comes last, so that a failure's own message leads.
		h.t.Cleanup(func() { h.t.Log(entry{check}) })
	}
}

// log adds a line that go test -v shows.
func (h host) log(line string) {
	if h.t != nil {
		h.t.Log(line)
	} else if h.inSpec {
		ginkgo.GinkgoWriter.Println(line)
	}
}

// fail ends the spec or test with no verdict. It returns only for the zero host.
func (h host) fail(err error) {
	if h.t != nil {
		h.t.Helper()
		h.t.Fatal(noVerdict(err))
	}
	if h.inSpec {
		ginkgo.GinkgoHelper()
		ginkgo.Fail(noVerdict(err))
	}
}

func noVerdict(err error) string {
	return suite.NoVerdictMark + " " + display.Clip(display.Plain(err.Error()), 400)
}
