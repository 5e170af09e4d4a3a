package gate

import (
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/internal/judge"
	"github.com/clonegate/clonegate/internal/settings"
)

// Comparison says what is compared.
type Comparison = settings.Comparison

// The comparisons.
const (
	// Strict compares every element, and all that the page does.
	Strict = judge.Strict
	// Behaviour compares all that a page shows, does, sends and stores, and not the class names, ids, wrappers and file names that it is built with.
	Behaviour = judge.Behaviour
	// Visible compares only what a visitor gets, so that a rebuild with other markup can pass.
	Visible = judge.Visible
)

// Tolerance says how far apart two readings may be and still agree: LayoutPx for each edge of a box,
// Channel for each colour channel of a pixel, and Pixels for how many of a screenshot may differ by more.
type Tolerance = settings.Tolerance

// Option changes how Check runs. A later one wins, or adds to an earlier one's list.
type Option = settings.Option

// Against compares the target with another URL or archive, and captures nothing.
func Against(target string) Option { return settings.Against.To(target) }

// Out keeps the captured archive as dir, which must not exist.
func Out(dir string) Option { return settings.Out.To(dir) }

// Passes sets how often each side is driven. The default is 3, and with 1 nothing can be told from noise.
func Passes(n int) Option { return settings.Passes.To(n) }

// Compare sets what is compared. The default is Strict.
func Compare(c Comparison) Option { return settings.Compare.To(c) }

// Tolerate lets readings differ a little. By default they must be equal.
func Tolerate(t Tolerance) Option { return settings.Tolerances.To(t) }

// MinCoverage turns a PASS into INCOMPLETE if a dimension of coverage, such as "code", is below a percentage.
func MinCoverage(minima map[string]int) Option { return settings.MinCoverage.To(minima) }

// MeasurePerturbation adds the passes that fill in Report.Perturbed.
func MeasurePerturbation() Option { return settings.MeasurePerturbation.To(true) }

// AllowPrivateNetwork permits loopback, private and link-local addresses.
func AllowPrivateNetwork() Option { return settings.AllowPrivateNetwork.To(true) }

// OnlyHosts has requests to any other host fail, alike on both sides. It replaces an earlier list.
func OnlyHosts(hosts ...string) Option { return settings.OnlyHosts.To(hosts) }

// BlockHosts has requests to these hosts fail, alike on both sides.
func BlockHosts(hosts ...string) Option { return settings.BlockHosts.To(hosts) }

// CAFile trusts the authorities in a PEM file beside the system's.
func CAFile(path string) Option { return settings.CAFile.To(path) }

// StorageState starts signed in, from a file that Playwright saved.
func StorageState(path string) Option { return settings.StorageState.To(path) }

// AllowRequests lets an action send these, such as "POST /graphql" or "WS /live".
func AllowRequests(requests ...string) Option { return settings.AllowRequests.To(requests) }

// Disposable says that the servers' data may be changed. Every step then reaches the app's own origin, a delete too.
func Disposable() Option { return settings.Disposable.To(true) }

// VolatileQueryKeys leaves these keys out when requests are matched.
func VolatileQueryKeys(keys ...string) Option { return settings.VolatileQueryKeys.To(keys) }

// KeepCookies stores these cookies with their values.
func KeepCookies(names ...string) Option { return settings.KeepCookies.To(names) }

// Steps are done after the load. Each finds its element by On.Selector.
func Steps(steps ...archive.Action) Option { return settings.Steps.To(steps) }

// Interact turns the driving of the page's controls on or off.
func Interact(on bool) Option { return settings.Interact.To(&on) }

// RealClock lets time pass by itself, for a page that the virtual clock disturbs.
func RealClock() Option { return settings.Clock.To(true) }

// Viewport sets the size of the window, in CSS pixels. The default is 1280 by 720.
func Viewport(width, height int) Option {
	return settings.Viewports.To([]settings.Size{{Width: width, Height: height}})
}

// Scale sets the device pixels to a CSS pixel. The default is 1.
func Scale(ratio float64) Option { return settings.Scale.To(ratio) }

// Locale sets the browser's language. The default is en-US.
func Locale(tag string) Option { return settings.Locale.To(tag) }

// TimeZone sets the browser's time zone. The default is UTC.
func TimeZone(name string) Option { return settings.TimeZone.To(name) }

// ColorScheme is light, the default, or dark.
func ColorScheme(scheme string) Option { return settings.ColorScheme.To(scheme) }

// ReducedMotion has the browser prefer reduced motion.
func ReducedMotion() Option { return settings.ReducedMotion.To(settings.Motion(true)) }

// UserAgent replaces the browser's own.
func UserAgent(agent string) Option { return settings.UserAgent.To(agent) }

// Epoch is the page's starting time. The default is now.
func Epoch(start time.Time) Option { return settings.Epoch.To(start.UnixMilli()) }

// Seed feeds Math.random and crypto. It starts from 1, and is fresh by default.
func Seed(seed uint32) Option { return settings.Seed.To(seed) }

// MaxTime is a pass's budget of real time. The default is 30 s.
func MaxTime(d time.Duration) Option { return settings.MaxTime.To(d.Milliseconds()) }

// MaxBytes is a pass's budget of response bytes. The default is 256 MiB.
func MaxBytes(n int64) Option { return settings.MaxBytes.To(n) }

// MaxNodes is a pass's budget of elements. The default is 100,000.
func MaxNodes(n int64) Option { return settings.MaxNodes.To(n) }

// MaxHeight is a pass's budget of pixels scrolled. The default is 200,000.
func MaxHeight(n int64) Option { return settings.MaxHeight.To(n) }

// MaxEvents is a pass's budget of requests, messages and dialogs. The default is 20,000.
func MaxEvents(n int64) Option { return settings.MaxEvents.To(n) }

// Allowing accepts the differences that entries name. They stay in the report.
func Allowing(entries ...Allow) Option {
	var all []settings.AllowEntry
	for _, entry := range entries {
		all = append(all, entry)
	}
	return settings.Allow.To(all)
}

// Driving loads and drives pages as a capture with these options does. It must come before the options that it would undo.
func Driving(c capture.Options) Option { return settings.Whole(c) }
