package pass

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/settings/storagestate"
	"github.com/clonegate/clonegate/internal/sys/wording"
	"github.com/clonegate/clonegate/internal/traffic"
	"github.com/clonegate/clonegate/internal/traffic/mask"
	"github.com/clonegate/clonegate/internal/traffic/upstream"
)

// Setup is a Driving, checked and with every default filled in. All passes of one run share it.
type Setup struct {
	settings.Driving
	// Requested are the settings that the user gave.
	Requested archive.Settings
	Rules     redact.Rules
	Intent    Intent
	Hosts     upstream.Hosts
	// FollowsLinks is set for the journeys of a baseline, which go from page to page.
	FollowsLinks bool

	storage, copyStorage *storagestate.State
	masks                mask.Set
	stubs                map[string][]traffic.Stub
	// inheritsUpload is true if an archive, which may come from anyone, has named a file to upload.
	inheritsUpload bool
	exemptions     explore.Exemptions
	control        *control
}

// NewSetup checks options. Whatever they leave unset is taken from like, if that is not nil.
func NewSetup(options settings.Driving, like *archive.Archive) (s *Setup, err error) {
	options, err = options.Checked()
	if err != nil {
		return nil, err
	}
	if options.Like != "" {
		if like, err = archive.Open(options.Like); err != nil {
			return nil, wording.Errorf("%v: %w", settings.Like, err)
		}
	}
	s = &Setup{Driving: options, control: &control{}, Requested: options.Settings, Hosts: upstream.Hosts{Only: options.OnlyHosts, Block: options.BlockHosts}}
	s.Rules = redact.Rules{VolatileQueryKeys: options.VolatileQueryKeys, VolatileBodyFields: options.VolatileBodyFields, KeptCookies: options.KeepCookies, Salt: redact.NewSalt()}
	hasState := options.StorageState+options.AgainstStorageState != ""
	if hasState && options.User != "" {
		return nil, wording.Errorf("%v and a storage state are two ways to sign in; give one", settings.User)
	}
	s.Intent.Interact = !hasState
	if s.Intent.Steps, err = WithStandIns(options.Steps); err != nil {
		return nil, err
	}
	if like != nil {
		s.inherit(like)
		// An archive may come from anyone.
		inherited := settings.Driving{Settings: s.Settings, Budgets: s.Budgets, Steps: s.Intent.Steps}
		if _, err := inherited.Checked(); err != nil {
			return nil, fmt.Errorf("in %s, %s", like.Dir, err.Error())
		}
	}
	if options.Interact != nil {
		s.Intent.Interact = *options.Interact
	}
	s.Settings = fillSettings(s.Settings, archive.Settings{
		// A whole second keeps a clock on the page from ticking between two nearly equal moments.
		Epoch: time.Now().Truncate(time.Second).UnixMilli(), Seed: rand.Uint32() | 1, RealCrypto: hasState,
	})
	if s.Driving, err = s.WithDefaults(); err != nil {
		return nil, err
	}
	if s.exemptions, err = explore.ParseExemptions(s.AllowRequests); err != nil {
		return nil, err
	}
	if s.masks, err = mask.Compile(s.Masks...); err != nil {
		return nil, err
	}
	if s.stubs, err = readStubs(s.Variants); err != nil {
		return nil, err
	}
	if options.AgainstStorageState != "" {
		if s.copyStorage, err = storagestate.Read(options.AgainstStorageState); err != nil {
			return nil, err
		}
	}
	if options.StorageState != "" {
		s.storage, err = storagestate.Read(options.StorageState)
	}
	return s, err
}

// Network says where requests may go.
func (s *Setup) Network() upstream.Rules {
	return upstream.Rules{Hosts: s.Hosts, AllowPrivate: s.AllowPrivateNetwork, CAFile: s.CAFile}
}

func (s *Setup) inherit(like *archive.Archive) {
	union := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	s.Settings = fillSettings(s.Settings, like.Environment.Replay)
	s.Budgets = fillBudgets(s.Budgets, like.Termination.Budgets)
	s.RealClock = s.RealClock || like.Environment.Clock == "real"
	s.AllowRequests = union(s.AllowRequests, like.Transcript.AllowedRequests)
	s.Rules = redact.Rules{
		VolatileQueryKeys:  union(s.VolatileQueryKeys, like.Normalization.VolatileQueryKeys),
		VolatileBodyFields: union(s.VolatileBodyFields, like.Normalization.VolatileBodyFields),
		KeptCookies:        union(s.KeepCookies, like.Normalization.KeptCookies),
		Salt:               like.Normalization.Salt,
	}
	if s.StorageState+s.AgainstStorageState == "" {
		s.User = cmp.Or(s.User, like.Environment.User)
	}
	// An archive can turn interaction off, but not on for a logged-in page.
	s.Intent.Interact = s.Intent.Interact && (like.Transcript.Interact || !like.Transcript.Driven && like.Environment.Clock == "")
	if len(s.Intent.Steps) == 0 {
		s.Intent.Steps = slices.DeleteFunc(slices.Clone(like.Transcript.Actions), func(a archive.Action) bool { return !a.Scripted })
		s.inheritsUpload = slices.ContainsFunc(s.Intent.Steps, func(a archive.Action) bool { return a.Do == explore.Upload && a.Text != "" })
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
		ColorScheme: cmp.Or(s.ColorScheme, from.ColorScheme), ReducedMotion: cmp.Or(s.ReducedMotion, from.ReducedMotion),
		Epoch: cmp.Or(s.Epoch, from.Epoch), Seed: cmp.Or(s.Seed, from.Seed), RealCrypto: s.RealCrypto || from.RealCrypto,
	}
}

func fillBudgets(b, from archive.Budgets) archive.Budgets {
	return archive.Budgets{
		WallMs: cmp.Or(b.WallMs, from.WallMs), Bytes: cmp.Or(b.Bytes, from.Bytes), Nodes: cmp.Or(b.Nodes, from.Nodes),
		Height: cmp.Or(b.Height, from.Height), Events: cmp.Or(b.Events, from.Events),
	}
}
