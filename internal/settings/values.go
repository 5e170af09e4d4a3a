package settings

import (
	"errors"
	"slices"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

// Driving says how a page is loaded and driven. A field that is zero is taken from an archive, if there is one, or else has its default.
type Driving struct {
	// AllowPrivateNetwork permits loopback, private and link-local addresses.
	AllowPrivateNetwork bool
	// OnlyHosts, if set, are the only hosts that are contacted, and BlockHosts are never contacted.
	OnlyHosts, BlockHosts []string
	// CAFile is a PEM file of authorities to trust beside the system's.
	CAFile string
	// VolatileQueryKeys are left out when requests are matched.
	VolatileQueryKeys []string
	// KeepCookies are stored with their values.
	KeepCookies []string
	// StorageState is a file of cookies and local storage, as Playwright saves them.
	StorageState string

	Settings archive.Settings
	Budgets  archive.Budgets
	// Like is an archive whose settings, epoch and seed this capture takes, so that the two can be compared.
	Like string
	// RealClock lets time pass by itself.
	RealClock bool

	// Interact turns the driving of controls on or off. Unset, it is on, unless there is a StorageState.
	Interact *bool
	// Steps are done after the load and before the sweep. Each finds its element by On.Selector.
	Steps []archive.Action
	// AllowRequests name what an action may send, such as "POST /graphql" or "WS /live".
	AllowRequests []string
	// Disposable lets everything through to the app's own origin, whose data may then change.
	Disposable bool

	Server
}

// Crawling says how far a capture of a whole site goes. A field that is zero has its default.
type Crawling struct {
	// Scope, if set, holds the only beginnings of paths or URLs that are visited, and Exclude those that never are.
	Scope, Exclude []string
	// MaxDepth counts links from the first page, and is unlimited by default.
	MaxDepth, MaxPages int
	// DelayMs is the pause between two pages: by default a second, or none for a server on this machine.
	DelayMs                  int64
	NoSitemaps, IgnoreRobots bool
}

// WithDefaults checks c, and fills in what it leaves unset.
func (c Crawling) WithDefaults() (Crawling, error) {
	v := Values{Crawling: c}
	v.check()
	v.fill(Capture)
	return v.Crawling, v.refused
}

// Values has a field for every setting.
type Values struct {
	Driving
	// Viewports are a config's, which has a gate for each. Gather puts the first in Driving.Settings.
	Viewports []Size

	// WholeSite has a capture crawl.
	WholeSite bool
	Crawling  Crawling
	// Opened holds the pages of a site that stand for its directory as a target.
	Opened map[string]*archive.Archive

	Against, Out        string
	Passes              int
	Compare             Comparison
	Tolerance           Tolerance
	MeasurePerturbation bool
	Allows              []AllowEntry
	// MinCoverage has the least percentage for some of CoverageNames.
	MinCoverage map[string]int

	Baseline, Shard       string
	SearchBudget          int
	Backend, OnlyJourneys []string
	Changed, PartialOK    bool
	WrittenJourneys       [][]archive.Action
	Harden                bool
	Mutants               int
	MutantSeed            uint32

	given   []assignment
	refused error
}

// AllowEntry is a gate.Allow, whose rules only the gate knows.
type AllowEntry interface{ Validate() error }

// Comparison says what is compared.
type Comparison string

// Option gives one setting a value. Every front end turns its input into these, and a later one wins.
type Option func(*Values)

type assignment struct {
	setting *Setting
	option  Option
}

// Refuse makes Gather fail.
func (v *Values) Refuse(err error) {
	if v.refused == nil {
		v.refused = err
	}
}

// Apply gives v the options' values. It never writes into a list that a copy of v shares.
func (v *Values) Apply(options ...Option) {
	for _, option := range options {
		option(v)
	}
}

// wholeDriving stands for all of Driving among the assignments.
var wholeDriving = &Setting{For: Any}

// Whole sets all of Driving at once, and refuses to undo an earlier option.
func Whole(d Driving) Option {
	return func(v *Values) {
		undone := func(a assignment) bool {
			return inServer(a.setting) || a.setting.For&Capture != 0 && a.setting != Out.Setting && a.setting != wholeDriving
		}
		if slices.ContainsFunc(v.given, undone) {
			v.Refuse(errors.New("gate.Driving would undo the options before it, such as Steps or Viewport; put it first"))
		}
		v.Driving = d
		v.given = append(slices.Clip(v.given), assignment{wholeDriving, Whole(d)})
	}
}

// firstOf returns the first of these settings that an option has given, or nil.
func (v *Values) firstOf(settings ...*Setting) *Setting {
	for _, a := range v.given {
		if slices.Contains(settings, a.setting) {
			return a.setting
		}
	}
	return nil
}

// RunsCode reports whether an option has given a command line to run.
func (v *Values) RunsCode() bool {
	return slices.ContainsFunc(v.given, func(a assignment) bool { return a.setting.RunsCode })
}

// For returns the options that were applied and that command takes, because one file serves all commands.
func (v *Values) For(command Command) (options []Option) {
	for _, a := range v.given {
		if a.setting.For&command != 0 {
			options = append(options, a.option)
		}
	}
	return options
}

// Paths returns the files and folders that the settings name.
func (v *Values) Paths() (paths []string) {
	for _, s := range table {
		paths = append(paths, s.paths(v)...)
	}
	return paths
}

// Gather applies and checks a command's options, and fills in the defaults of all but Driving.
func Gather(command Command, options ...Option) (*Values, error) {
	v := &Values{}
	v.Apply(options...)
	for _, a := range v.given {
		if a.setting.For&command == 0 {
			v.Refuse(wording.Errorf("%v would have no effect here; leave it out", a.setting))
		}
	}
	v.Driving = v.OnePage()
	if v.Out != "" && v.Against != "" && command == Gate {
		v.Refuse(wording.Errorf("%v and %v do not go together, because %[2]v captures nothing; for an archive, use %v", Out, Against, wording.Command("clonegate capture")))
	}
	if s := v.firstOf(Scope.Setting, Exclude.Setting, MaxDepth.Setting, MaxPages.Setting, Delay.Setting, Sitemaps.Setting, IgnoreRobots.Setting); s != nil && !v.WholeSite {
		v.Refuse(wording.Errorf("%v applies only to a crawl; add %v, or leave it out", s, WholeSite))
	}
	if v.firstOf(Mutants.Setting) != nil && command == Record && !v.Harden {
		v.Refuse(wording.Errorf("%v applies only to hardening; add %v, or leave it out", Mutants, Harden))
	}
	v.check()
	driving := v.Driving
	v.fill(command)
	v.Driving = driving
	return v, v.refused
}

// OnePage returns Driving with the first of the viewports.
func (v *Values) OnePage() Driving {
	d := v.Driving
	if len(v.Viewports) > 0 {
		d.Settings.Width, d.Settings.Height = v.Viewports[0].Width, v.Viewports[0].Height
	}
	return d
}

// Checked returns d with its lists split at commas and its words in lower case, or what is wrong with it.
func (d Driving) Checked() (Driving, error) {
	v := Values{Driving: d}
	v.check()
	return v.Driving, v.refused
}

// WithDefaults fills in what d leaves unset, but for the epoch and the seed, which are fresh for each run.
func (d Driving) WithDefaults() (Driving, error) {
	v := Values{Driving: d}
	v.fill(Capture)
	s := &v.Settings
	if s.Width == 0 {
		s.Width = v.Viewports[0].Width
	}
	if s.Height == 0 {
		s.Height = v.Viewports[0].Height
	}
	return v.Driving, Size{s.Width, s.Height}.check(s.Scale)
}

func (v *Values) check() {
	for _, s := range table {
		v.Refuse(s.check(v))
	}
}

func (v *Values) fill(command Command) {
	for _, s := range table {
		s.fill(v, command)
	}
}
