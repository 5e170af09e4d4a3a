package gate

import (
	"context"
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

// AgainstStorageState gives the copy a sign-in of its own.
func AgainstStorageState(path string) Option { return settings.AgainstStorageState.To(path) }

// User has each side's sign-in form filled before each journey, with this name and the password in CLONEGATE_PASSWORD.
func User(name string) Option { return settings.User.To(name) }

// ResetURL is a path on each side that is posted to before each journey, to put its data back.
func ResetURL(path string) Option { return settings.ResetURL.To(path) }

// ResetCommand is run before each journey, with the side's URL in CLONEGATE_URL.
func ResetCommand(line string) Option { return settings.ResetCommand.To(line) }

// Reset is called before each journey with the side's URL. The two sides may call it at the same time. An error means that there is no verdict.
func Reset(reset func(ctx context.Context, url string) error) Option { return settings.Reset.To(reset) }

// Mask puts one fixed value in place of a pattern's first group, or else its whole match, in the pages and data of both sides.
func Mask(pattern, rationale string) Option {
	return settings.Masks.To([]judge.Mask{{Pattern: pattern, Rationale: rationale}})
}

// Variant is another state of the app: other cookies, local storage, a locale, stubbed answers or another user.
type Variant = settings.Variant

// Variants has the app explored and checked in each of these as well.
func Variants(variants ...Variant) Option { return settings.Variants.To(variants) }

// VolatileBodyFields leaves out the values of the fields with these names in what a page sends.
func VolatileBodyFields(names ...string) Option { return settings.VolatileBodyFields.To(names) }

// AllowRequests lets an action send these, such as "POST /graphql" or "WS /live".
func AllowRequests(requests ...string) Option { return settings.AllowRequests.To(requests) }

// Disposable says that the servers' data may be changed. Every step then reaches the app's own origin, a delete too.
func Disposable() Option { return settings.Disposable.To(true) }

// VolatileQueryKeys leaves these keys out when requests are matched.
func VolatileQueryKeys(keys ...string) Option { return settings.VolatileQueryKeys.To(keys) }

// KeepCookies stores these cookies with their values.
func KeepCookies(names ...string) Option { return settings.KeepCookies.To(names) }

// Steps are done after the load. Package step makes them.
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
