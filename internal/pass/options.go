package pass

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/settings/namelist"
	"github.com/clonegate/clonegate/internal/settings/storagestate"
	"github.com/clonegate/clonegate/internal/traffic/upstream"
)

// Options are capture.Options, which describes them. The two convert, so the compiler keeps them alike.
type Options struct {
	AllowPrivateNetwork   bool
	OnlyHosts, BlockHosts []string
	CAFile                string
	VolatileQueryKeys     []string
	KeepCookies           []string
	StorageState          string
	Settings              archive.Settings
	Budgets               archive.Budgets
	Like                  string
	RealClock             bool
	Interact              *bool
	Steps                 []archive.Action
	AllowRequests         []string
}

// DefaultBudgets bound a capture where Options do not.
var DefaultBudgets = archive.Budgets{WallMs: 30_000, Bytes: 256 << 20, Nodes: 100_000, Height: 200_000, Events: 20_000}

const maxViewport = 8192

// Setup is Options, checked and with every default filled in. All passes of one run share it.
type Setup struct {
	Options
	// Requested are the settings that the user gave.
	Requested archive.Settings
	Rules     redact.Rules
	Intent    Intent
	Hosts     upstream.Hosts

	storage    *storagestate.State
	exemptions explore.Exemptions
}

// NewSetup checks options. Whatever they leave unset is taken from like, if that is not nil.
func NewSetup(options Options, like *archive.Archive) (s *Setup, err error) {
	if err := options.splitLists(); err != nil {
		return nil, err
	}
	if options.Like != "" {
		if like, err = archive.Open(options.Like); err != nil {
			return nil, fmt.Errorf("--like: %w", err)
		}
	}
	s = &Setup{Options: options, Requested: options.Settings, Hosts: upstream.Hosts{Only: options.OnlyHosts, Block: options.BlockHosts}}
	s.Rules = redact.Rules{VolatileQueryKeys: options.VolatileQueryKeys, KeptCookies: options.KeepCookies, Salt: redact.NewSalt()}
	s.Intent = Intent{Steps: options.Steps, Interact: options.StorageState == ""}
	if like != nil {
		s.inherit(like)
	}
	if options.Interact != nil {
		s.Intent.Interact = *options.Interact
	}
	s.Settings = fillSettings(s.Settings, archive.Settings{
		Width: 1280, Height: 720, Scale: 1, Locale: "en-US", TimeZone: "UTC", ColorScheme: "light", ReducedMotion: "no-preference",
		// A whole second keeps a clock on the page from ticking between two nearly equal moments.
		Epoch: time.Now().Truncate(time.Second).UnixMilli(), Seed: rand.Uint32() | 1, RealCrypto: options.StorageState != "",
	})
	s.Budgets = fillBudgets(s.Budgets, DefaultBudgets)
	if err := errors.Join(checkSettings(s.Settings), checkBudgets(s.Budgets), CheckSteps(s.Intent.Steps), s.Hosts.Check()); err != nil {
		return nil, err
	}
	if s.exemptions, err = explore.ParseExemptions(s.AllowRequests); err != nil {
		return nil, err
	}
	if options.StorageState != "" {
		s.storage, err = storagestate.Read(options.StorageState)
	}
	return s, err
}

func (o *Options) splitLists() error {
	var errs [4]error
	o.OnlyHosts, errs[0] = namelist.Split("--only-host", o.OnlyHosts)
	o.BlockHosts, errs[1] = namelist.Split("--block-host", o.BlockHosts)
	o.VolatileQueryKeys, errs[2] = namelist.Split("--volatile-query-key", o.VolatileQueryKeys)
	o.KeepCookies, errs[3] = namelist.Split("--keep-cookie", o.KeepCookies)
	return errors.Join(errs[:]...)
}

func (s *Setup) inherit(like *archive.Archive) {
	union := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	s.Settings = fillSettings(s.Settings, like.Environment.Replay)
	s.Budgets = fillBudgets(s.Budgets, like.Termination.Budgets)
	s.RealClock = s.RealClock || like.Environment.Clock == "real"
	s.AllowRequests = union(s.AllowRequests, like.Transcript.AllowedRequests)
	s.Rules = redact.Rules{
		VolatileQueryKeys: union(s.VolatileQueryKeys, like.Normalization.VolatileQueryKeys),
		KeptCookies:       union(s.KeepCookies, like.Normalization.KeptCookies),
		Salt:              like.Normalization.Salt,
	}
	// An archive can turn interaction off, but not on for a logged-in page.
	s.Intent.Interact = s.Intent.Interact && (like.Transcript.Interact || !like.Transcript.Driven)
	if len(s.Intent.Steps) == 0 {
		s.Intent.Steps = slices.DeleteFunc(slices.Clone(like.Transcript.Actions), func(a archive.Action) bool { return !a.Scripted })
	}
}

// InheritHosts applies an archive's host rules to a live page that is compared with it, unless the user gave others or they would block the page.
func (s *Setup) InheritHosts(like *archive.Archive, page *url.URL) {
	recorded := upstream.Hosts{Only: like.Environment.OnlyHosts, Block: like.Environment.BlockHosts}
	if len(s.Hosts.Only)+len(s.Hosts.Block) == 0 && !recorded.Blocks(page) {
		s.Hosts = recorded
	}
}

func fillSettings(s, from archive.Settings) archive.Settings {
	return archive.Settings{
		Width: cmp.Or(s.Width, from.Width), Height: cmp.Or(s.Height, from.Height), Scale: cmp.Or(s.Scale, from.Scale),
		Locale: cmp.Or(s.Locale, from.Locale), TimeZone: cmp.Or(s.TimeZone, from.TimeZone), UserAgent: cmp.Or(s.UserAgent, from.UserAgent),
		ColorScheme: strings.ToLower(cmp.Or(s.ColorScheme, from.ColorScheme)), ReducedMotion: strings.ToLower(cmp.Or(s.ReducedMotion, from.ReducedMotion)),
		Epoch: cmp.Or(s.Epoch, from.Epoch), Seed: cmp.Or(s.Seed, from.Seed), RealCrypto: s.RealCrypto || from.RealCrypto,
	}
}

func fillBudgets(b, from archive.Budgets) archive.Budgets {
	return archive.Budgets{
		WallMs: cmp.Or(b.WallMs, from.WallMs), Bytes: cmp.Or(b.Bytes, from.Bytes), Nodes: cmp.Or(b.Nodes, from.Nodes),
		Height: cmp.Or(b.Height, from.Height), Events: cmp.Or(b.Events, from.Events),
	}
}

func checkSettings(s archive.Settings) error {
	switch {
	case !(s.Scale >= 0.25 && s.Scale <= 4):
		return fmt.Errorf("the scale %v is out of range; give one from 0.25 to 4", s.Scale)
	case s.Width < 16 || s.Height < 16 || float64(max(s.Width, s.Height))*s.Scale > maxViewport:
		return fmt.Errorf("the viewport %dx%d is out of range; give each side from 16 to %d device pixels", s.Width, s.Height, maxViewport)
	case s.ColorScheme != "light" && s.ColorScheme != "dark":
		return fmt.Errorf("the colour scheme %q is unknown; give light or dark", s.ColorScheme)
	case s.ReducedMotion != "reduce" && s.ReducedMotion != "no-preference":
		return fmt.Errorf("the reduced motion setting %q is unknown; give reduce or no-preference", s.ReducedMotion)
	}
	return nil
}

func checkBudgets(b archive.Budgets) error {
	if min(b.WallMs, b.Bytes, b.Nodes, b.Height, b.Events) < 0 {
		return errors.New("a budget is negative; give a positive one, or none for the default")
	}
	return nil
}

const maxWaitMs = 600_000

// CheckSteps refuses a scripted step that the driver could not do.
func CheckSteps(steps []archive.Action) error {
	for i, step := range steps {
		needsSelector := slices.Contains([]string{explore.Hover, explore.Focus, explore.Click, explore.DoubleClick, explore.RightClick, explore.Drag, explore.Wheel, explore.Type}, step.Do)
		switch {
		case !needsSelector && !slices.Contains([]string{explore.Wait, explore.Scroll, explore.Key}, step.Do):
			return fmt.Errorf("step %d does %q; use click, double-click, right-click, hover, focus, type, key, drag, wheel, scroll or wait", i+1, step.Do)
		case needsSelector && step.On == nil || step.On != nil && step.On.Selector == "":
			return fmt.Errorf("step %d (%s) needs a selector", i+1, step.Do)
		case step.Do == explore.Key && !drive.KnownKey(step.Text):
			return fmt.Errorf("step %d presses %q; give one character, or a name such as Enter, Escape, Tab, Space or ArrowDown", i+1, step.Text)
		case step.WaitMs < 0 || step.WaitMs > maxWaitMs:
			return fmt.Errorf("step %d waits %d ms; give from 0 to %d", i+1, step.WaitMs, maxWaitMs)
		}
	}
	return nil
}

// ParseURL accepts an http or https address, and writes it as a browser would.
func ParseURL(text string) (*url.URL, error) {
	text = strings.TrimSpace(text)
	u, err := url.Parse(text)
	switch {
	case err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "":
	case !strings.Contains(text, "://") && text != "" && !strings.ContainsAny(text, " \t"):
		return nil, fmt.Errorf("%q is not an http or https URL; write it with its scheme, like https://example.com/", redact.URL(text))
	default:
		return nil, fmt.Errorf("%q is not a valid http or https URL; write one like https://example.com/", redact.URL(text))
	}
	u.Host = strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	u.Path = cmp.Or(u.Path, "/")
	return u, nil
}
