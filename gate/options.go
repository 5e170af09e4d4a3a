package gate

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/capture"
)

// Comparison says what is compared.
type Comparison string

// The comparisons.
const (
	// Strict compares every element, and all that the page does.
	Strict Comparison = "strict"
	// Behaviour compares all that a page shows, does, sends and stores, and not the class names, ids, wrappers and file names that it is built with.
	Behaviour Comparison = "behaviour"
	// Visible compares only what a visitor gets, so that a rebuild with other markup can pass.
	Visible Comparison = "visible"
)

// Tolerance says how far apart two readings may be and still agree.
type Tolerance struct {
	// LayoutPx is for each edge of a box.
	LayoutPx float64 `json:"layoutPx"`
	// Channel is for each colour channel of a pixel, from 0 to 255.
	Channel int `json:"channel"`
	// Pixels is how many pixels of a screenshot may differ by more than that.
	Pixels int `json:"pixels"`
}

// Validate refuses a tolerance that is negative, or so wide that it would let anything through.
func (t Tolerance) Validate() error {
	if !(t.LayoutPx >= 0 && t.LayoutPx <= 100) || t.Channel < 0 || t.Channel > 128 || t.Pixels < 0 || t.Pixels > 100_000 {
		return errors.New("a tolerance is out of range; give layoutPx from 0 to 100, channel from 0 to 128, and pixels from 0 to 100000")
	}
	return nil
}

const maxPasses = 20

type options struct {
	capture             capture.Options
	against, out        string
	passes              int
	compare             Comparison
	tolerance           Tolerance
	allows              []Allow
	measurePerturbation bool
	// driving is what Driving last set, and refused is why an option cannot be taken.
	driving capture.Options
	refused error
}

// require refuses an empty value, with which the check would run as if the option had not been given.
func (o *options) require(option string, given bool) {
	if !given {
		o.refused = fmt.Errorf("gate.%s was given an empty value; give it one, or leave the option out", option)
	}
}

// Option changes how Check runs.
type Option func(*options)

// Against compares the target with another URL or archive, and captures nothing.
func Against(target string) Option {
	return func(o *options) {
		o.require("Against", strings.TrimSpace(target) != "")
		o.against = target
	}
}

// Out keeps the captured archive as dir, which must not exist.
func Out(dir string) Option {
	return func(o *options) {
		o.require("Out", strings.TrimSpace(dir) != "")
		o.out = dir
	}
}

// Passes sets how often each side is driven. The default is 3, and with 1 nothing can be told from noise.
func Passes(n int) Option { return func(o *options) { o.passes = n } }

// Compare sets what is compared. The default is Strict.
func Compare(c Comparison) Option { return func(o *options) { o.compare = c } }

// Tolerate lets readings differ a little. By default they must be equal.
func Tolerate(t Tolerance) Option { return func(o *options) { o.tolerance = t } }

// Allowing accepts the differences that entries name. They stay in the report.
func Allowing(entries ...Allow) Option {
	return func(o *options) { o.allows = append(o.allows, entries...) }
}

// MeasurePerturbation adds the passes that fill in Report.Perturbed.
func MeasurePerturbation() Option { return func(o *options) { o.measurePerturbation = true } }

// Driving sets everything about how pages are loaded and driven. Options after it add to it, and none of them may come before it.
func Driving(c capture.Options) Option {
	return func(o *options) {
		if !reflect.DeepEqual(o.capture, o.driving) {
			o.refused = errors.New("gate.Driving would undo the options before it, such as Steps or Viewport; put it first")
		}
		o.capture, o.driving = c, c
	}
}

// AllowPrivateNetwork permits loopback, private and link-local addresses.
func AllowPrivateNetwork() Option { return func(o *options) { o.capture.AllowPrivateNetwork = true } }

// OnlyHosts has requests to any other host fail, alike on both sides.
func OnlyHosts(hosts ...string) Option {
	return func(o *options) {
		o.require("OnlyHosts", len(hosts) > 0)
		o.capture.OnlyHosts = appended(o.capture.OnlyHosts, hosts)
	}
}

// BlockHosts has requests to these hosts fail, alike on both sides.
func BlockHosts(hosts ...string) Option {
	return func(o *options) { o.capture.BlockHosts = appended(o.capture.BlockHosts, hosts) }
}

// VolatileQueryKeys leaves these keys out when requests are matched.
func VolatileQueryKeys(keys ...string) Option {
	return func(o *options) { o.capture.VolatileQueryKeys = appended(o.capture.VolatileQueryKeys, keys) }
}

// KeepCookies stores these cookies with their values.
func KeepCookies(names ...string) Option {
	return func(o *options) { o.capture.KeepCookies = appended(o.capture.KeepCookies, names) }
}

// Viewport sets the size of the window, in CSS pixels. The default is 1280 by 720.
func Viewport(width, height int) Option {
	return func(o *options) {
		o.require("Viewport", width != 0 && height != 0)
		o.capture.Settings.Width, o.capture.Settings.Height = width, height
	}
}

// Interact turns the driving of the page's controls on or off.
func Interact(on bool) Option { return func(o *options) { o.capture.Interact = &on } }

// Steps are done after the load. Each finds its element by On.Selector.
func Steps(steps ...archive.Action) Option {
	return func(o *options) { o.capture.Steps = appended(o.capture.Steps, steps) }
}

// RealClock lets time pass by itself, for a page that the virtual clock disturbs.
func RealClock() Option { return func(o *options) { o.capture.RealClock = true } }

// appended never writes into a slice that a caller may share between checks.
func appended[T any](list, more []T) []T { return append(list[:len(list):len(list)], more...) }

func gather(all []Option) (*options, error) {
	o := &options{passes: 3, compare: Strict}
	for _, option := range all {
		option(o)
	}
	switch {
	case o.refused != nil:
		return nil, o.refused
	case o.passes < 1 || o.passes > maxPasses:
		return nil, fmt.Errorf("--passes is %d; give from 1 to %d", o.passes, maxPasses)
	case o.compare != Strict && o.compare != Behaviour && o.compare != Visible:
		return nil, fmt.Errorf("--compare is %q; give strict, behaviour or visible", o.compare)
	case o.out != "" && o.against != "":
		return nil, errors.New("--out and --against do not go together, because --against captures nothing; run `clonegate capture` for an archive")
	}
	if err := o.tolerance.Validate(); err != nil {
		return nil, err
	}
	o.capture.Steps = slices.Clone(o.capture.Steps)
	for i, step := range o.capture.Steps {
		if step.On != nil && step.On.Label == "" {
			labelled := *step.On
			labelled.Label, o.capture.Steps[i].On = labelled.Selector, &labelled
		}
	}
	for _, entry := range o.allows {
		if err := entry.Validate(); err != nil {
			return nil, err
		}
	}
	return o, nil
}
