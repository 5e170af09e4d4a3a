package settings

import (
	"math"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

const (
	// Any is every command.
	Any = ^Command(0)
	// networked commands open live pages. The driven ones choose how, and the others take that from a baseline.
	networked = Capture | Gate | Record | Check | Accept | Audit | Crawl
	driven    = Capture | Gate | Record
	judging   = Gate | Check | Accept

	everywhere = AsFlag | AsKey | AsArgument
)

// What is compared, and how.
var (
	Against = add(Setting{Key: "against", For: judging, As: everywhere, Help: "the copy: a `URL` or an archive to hold against the reference"},
		target(), func(v *Values) *string { return &v.Against })
	Out = add(Setting{Key: "out", Argument: "outDir", For: driven, As: AsFlag | AsArgument, Help: "the `folder` in which to keep what is captured"},
		newFolder(), func(v *Values) *string { return &v.Out })
	Compare = add(Setting{Key: "compare", For: judging, As: everywhere, Default: "strict", DefaultFor: map[Command]string{Check: "behaviour", Accept: "behaviour"},
		Help: "the `mode`: strict for an archive, behaviour for two builds of one app, or visible for a rebuild with other markup"},
		comparison(), func(v *Values) *Comparison { return &v.Compare })
	Passes = add(Setting{Key: "passes", For: judging, As: everywhere, Default: "3", DefaultFor: map[Command]string{Check: "1", Accept: "1"}, Help: "the `number` of times that each side is driven; with 1, noise cannot be told from a difference"},
		number[int](1, 20), func(v *Values) *int { return &v.Passes })
	MeasurePerturbation = add(Setting{Key: "measurePerturbation", For: Gate, As: everywhere, Help: "also check whether clonegate's own clock and hooks change the page"},
		onOff(), func(v *Values) *bool { return &v.MeasurePerturbation })
	MinCoverage = add(Setting{Key: "minCoverage", For: Gate | Check, As: everywhere, Help: "give no PASS below this `coverage`, such as code=80"},
		minima(), func(v *Values) *map[string]int { return &v.MinCoverage })
	// Package config reads the allow key itself, to keep each entry's line.
	Allow = add(Setting{Key: "allow", Go: "Allowing", For: judging | Record | Audit, As: AsKey, Adds: true, Help: "differences that are known, and do not matter"},
		allowEntries(), func(v *Values) *[]AllowEntry { return &v.Allows })
	Tolerances = add(Setting{Key: "tolerances", Go: "Tolerate", For: judging | Record | Audit, As: AsKey, Help: "how far apart two readings may be"},
		tolerances(), func(v *Values) *Tolerance { return &v.Tolerance })
)

// What a baseline holds, and how much of it is checked.
var (
	Baseline = add(Setting{Key: "baseline", For: Record | Check | Accept | Audit, As: AsKey, Help: "the baseline's `folder`"},
		file(), func(v *Values) *string { return &v.Baseline })
	SearchBudget = add(Setting{Key: "budget", For: Record, As: everywhere, Help: "the `number` of steps that the search may take; 600, or as last time, by default"},
		number[int](1, 1e6), func(v *Values) *int { return &v.SearchBudget })
	Backend = add(Setting{Key: "backend", For: Record, As: everywhere, Adds: true, Help: "have the baseline answer the requests that fit this `pattern`, such as /api/*"},
		addressPatterns(), func(v *Values) *[]string { return &v.Backend })
	WrittenJourneys = add(Setting{Key: "journeys", Go: "Journey", For: Record, As: AsKey, Adds: true, Help: "lists of steps, each of which becomes a journey that the search goes on from"},
		stepLists(), func(v *Values) *[][]archive.Action { return &v.WrittenJourneys })
	Harden = add(Setting{Key: "harden", For: Record, As: everywhere, Help: "also search for journeys that notice the faults that an audit would not"},
		onOff(), func(v *Values) *bool { return &v.Harden })
	Mutants = add(Setting{Key: "mutants", For: Audit | Record, As: AsFlag, Default: "100", DefaultFor: map[Command]string{Record: "300"}, Help: "the `number` of faults to try, in an audit or for hardening"},
		number[int](1, 1e6), func(v *Values) *int { return &v.Mutants })
	MutantSeed = add(Setting{Key: "mutantSeed", Flag: "seed", For: Audit, As: AsFlag, Default: "1", Help: "the `seed` by which the faults are chosen"},
		number[uint32](1, math.MaxUint32), func(v *Values) *uint32 { return &v.MutantSeed })
	Changed = add(Setting{Key: "changed", For: Check, As: everywhere, Help: "skip the journeys that would be served just what they were"},
		onOff(), func(v *Values) *bool { return &v.Changed })
	Shard = add(Setting{Key: "shard", For: Check, As: AsFlag, Help: "take only every N-th journey, from the I-th, given as `I/N`"},
		share(), func(v *Values) *string { return &v.Shard })
	PartialOK = add(Setting{Key: "partialOk", For: Check, As: AsFlag, Help: "let a shard exit 0 if its own journeys pass"},
		onOff(), func(v *Values) *bool { return &v.PartialOK })
	OnlyJourneys = add(Setting{Key: "journey", Go: "Only", For: Check, As: AsFlag, Adds: true, Help: "take only the journey with this `name`"},
		texts(), func(v *Values) *[]string { return &v.OnlyJourneys })
)

// What may be reached, and what is kept of it.
var (
	AllowPrivateNetwork = add(Setting{Key: "allowPrivateNetwork", For: networked, As: everywhere, Help: "permit localhost, private and link-local addresses"},
		onOff(), func(v *Values) *bool { return &v.AllowPrivateNetwork })
	OnlyHosts = add(Setting{Key: "onlyHosts", Flag: "only-host", For: networked, As: everywhere, Help: "contact only this `host`"},
		hosts(), func(v *Values) *[]string { return &v.OnlyHosts })
	BlockHosts = add(Setting{Key: "blockHosts", Flag: "block-host", For: networked, As: everywhere, Adds: true, Help: "never contact this `host`; *.example.com covers subdomains"},
		hosts(), func(v *Values) *[]string { return &v.BlockHosts })
	CAFile = add(Setting{Key: "caFile", Go: "CAFile", For: networked, Help: "also trust the authorities in this PEM `file`"},
		file(), func(v *Values) *string { return &v.CAFile })
	StorageState = add(Setting{Key: "storageState", For: networked, As: everywhere, Help: "start signed in, from a `file` that Playwright saved"},
		file(), func(v *Values) *string { return &v.StorageState })
	AllowRequests = add(Setting{Key: "allowRequests", Flag: "allow-request", For: driven | judging, Adds: true, Help: "let an action send this `request`, such as \"POST /graphql\""},
		requests(), func(v *Values) *[]string { return &v.AllowRequests })
	Disposable = add(Setting{Key: "disposable", For: driven | judging, As: everywhere, Help: "the servers' data may be changed: let every step reach the app's own origin"},
		onOff(), func(v *Values) *bool { return &v.Disposable })
	VolatileQueryKeys = add(Setting{Key: "volatileQueryKeys", Flag: "volatile-query-key", For: driven, As: everywhere, Adds: true, Help: "ignore this query `key` when requests are matched"},
		names(), func(v *Values) *[]string { return &v.VolatileQueryKeys })
	KeepCookies = add(Setting{Key: "keepCookies", Flag: "keep-cookie", For: driven, As: everywhere, Adds: true, Help: "store the value of the cookie with this `name`"},
		names(), func(v *Values) *[]string { return &v.KeepCookies })
)

// How a page is driven.
var (
	Steps = add(Setting{Key: "steps", For: driven, As: AsKey | AsArgument, Adds: true, Help: `what to do after the load, such as {"click": "#menu"}, {"type": "lamp", "selector": "#q"}, {"key": "Enter"} or {"wait": "2s"}`},
		steps(), func(v *Values) *[]archive.Action { return &v.Steps })
	Interact = add(Setting{Key: "interact", For: driven, As: everywhere, Help: "operate the page's controls; on by default, unless signed in", Off: "load and scroll, but operate no control"},
		mapped(onOff(), func(on bool) *bool { return &on }), func(v *Values) **bool { return &v.Interact })
	Clock = add(Setting{Key: "clock", Go: "RealClock", For: driven, As: everywhere, Default: "virtual", Help: "the `kind` of clock: virtual, or real for a page that the virtual one disturbs"},
		mapped(choice[string]("virtual", "real"), func(clock string) bool { return clock == "real" }), func(v *Values) *bool { return &v.RealClock })
	Like = add(Setting{Key: "like", For: Capture, As: AsFlag | AsArgument, Help: "take the settings, epoch and seed of this `archive`, so that the two can be compared"},
		file(), func(v *Values) *string { return &v.Like })
)

// How far a capture of a whole site goes.
var (
	WholeSite = add(Setting{Key: "crawl", For: Capture, As: AsFlag, Help: "also capture the pages that the URL leads to; run it again to go on after a stop"},
		onOff(), func(v *Values) *bool { return &v.WholeSite })
	Scope = add(Setting{Key: "scope", For: Capture, As: AsFlag, Adds: true, Help: "crawl only what begins with this `path` or URL; the first page's origin by default"},
		texts(), func(v *Values) *[]string { return &v.Crawling.Scope })
	Exclude = add(Setting{Key: "exclude", For: Capture, As: AsFlag, Adds: true, Help: "crawl nothing that begins with this `path` or URL"},
		texts(), func(v *Values) *[]string { return &v.Crawling.Exclude })
	MaxDepth = add(Setting{Key: "maxDepth", For: Capture, As: AsFlag, Help: "the most `links` to follow in a row; no limit by default"},
		number[int](1, 100_000), func(v *Values) *int { return &v.Crawling.MaxDepth })
	MaxPages = add(Setting{Key: "maxPages", For: Capture, As: AsFlag, Default: "1000", Help: "the most `pages` to crawl"},
		number[int](1, 100_000), func(v *Values) *int { return &v.Crawling.MaxPages })
	Delay = add(Setting{Key: "delay", For: Capture, As: AsFlag, Help: "the `time` between two pages of a crawl; 1s by default, and none for this machine"},
		milliseconds(), func(v *Values) *int64 { return &v.Crawling.DelayMs })
	Sitemaps = add(Setting{Key: "sitemaps", For: Capture, As: AsFlag, Help: "also crawl the pages that the site's sitemaps list; on by default", Off: "crawl only what links lead to"},
		mapped(onOff(), func(on bool) bool { return !on }), func(v *Values) *bool { return &v.Crawling.NoSitemaps })
	IgnoreRobots = add(Setting{Key: "ignoreRobots", For: Capture, As: AsFlag, Help: "crawl what robots.txt disallows, for a site of your own"},
		onOff(), func(v *Values) *bool { return &v.Crawling.IgnoreRobots })
)

// What the page sees of its browser.
var (
	Viewports = add(Setting{Key: "viewports", Flag: "viewport", Argument: "viewport", Go: "Viewport", For: driven, As: everywhere, Default: "1280x720", Help: "the window's `size`"},
		sizes(), func(v *Values) *[]Size { return &v.Viewports })
	Scale = add(Setting{Key: "scale", For: driven, Default: "1", Help: "the `ratio` of device pixels to CSS pixels"},
		number[float64](0.25, 4), func(v *Values) *float64 { return &v.Settings.Scale })
	Locale = add(Setting{Key: "locale", For: driven, Default: "en-US", Help: "the browser's `language`"},
		text(), func(v *Values) *string { return &v.Settings.Locale })
	TimeZone = add(Setting{Key: "timeZone", For: driven, Default: "UTC", Help: "the browser's time `zone`"},
		text(), func(v *Values) *string { return &v.Settings.TimeZone })
	ColorScheme = add(Setting{Key: "colorScheme", For: driven, Default: "light", Help: "the preferred `scheme`: light or dark"},
		choice[string]("light", "dark"), func(v *Values) *string { return &v.Settings.ColorScheme })
	ReducedMotion = add(Setting{Key: "reducedMotion", For: driven, Default: "false", Help: "prefer reduced motion"},
		motion(), func(v *Values) *string { return &v.Settings.ReducedMotion })
	UserAgent = add(Setting{Key: "userAgent", For: driven, Help: "the browser's user `agent`; its own by default"},
		text(), func(v *Values) *string { return &v.Settings.UserAgent })
	Epoch = add(Setting{Key: "epoch", For: driven, Help: "the page's starting `time`, as 2030-01-31T12:00:00Z or milliseconds; now by default"},
		moment(), func(v *Values) *int64 { return &v.Settings.Epoch })
	Seed = add(Setting{Key: "seed", For: driven, Help: "the `seed` of Math.random and crypto, from 1; a fresh one by default"},
		number[uint32](1, math.MaxUint32), func(v *Values) *uint32 { return &v.Settings.Seed })
)

// The budgets of one pass.
var (
	MaxTime = add(Setting{Key: "maxTime", Argument: "maxSeconds", For: driven | judging | Audit, As: everywhere, Default: "30s", Help: "a pass's budget of real `time`"},
		milliseconds(), func(v *Values) *int64 { return &v.Budgets.WallMs })
	MaxBytes = add(Setting{Key: "maxBytes", For: driven, Default: "256MiB", Help: "a pass's budget of response bytes, as a `size`"},
		byteCount(), func(v *Values) *int64 { return &v.Budgets.Bytes })
	MaxNodes = add(Setting{Key: "maxNodes", For: driven, Default: "100000", Help: "a pass's budget of `elements`"},
		number[int64](1, 1e12), func(v *Values) *int64 { return &v.Budgets.Nodes })
	MaxHeight = add(Setting{Key: "maxHeight", For: driven, Default: "200000", Help: "a pass's budget of `pixels` scrolled"},
		number[int64](1, 1e12), func(v *Values) *int64 { return &v.Budgets.Height })
	MaxEvents = add(Setting{Key: "maxEvents", For: driven, Default: "20000", Help: "a pass's budget of `events`: requests, messages and dialogs"},
		number[int64](1, 1e12), func(v *Values) *int64 { return &v.Budgets.Events })
)

// Budget returns the setting of the budget that a termination's reason names.
func Budget(name string) wording.Term { return wording.Setting("max" + upperFirst(name)) }
