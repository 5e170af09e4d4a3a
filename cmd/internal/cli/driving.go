package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/internal/pass"
)

// drivingFlags are the flags that capture and gate share.
type drivingFlags struct {
	flags                     *pflag.FlagSet
	options                   capture.Options
	viewport, clock, maxBytes string
	epoch                     string
	maxTime                   time.Duration
	interact, noInteract      bool
	reducedMotion             bool
}

func addDrivingFlags(cmd *cobra.Command) *drivingFlags {
	d := &drivingFlags{flags: cmd.Flags()}
	o, flags := &d.options, cmd.Flags()
	flags.BoolVar(&o.AllowPrivateNetwork, "allow-private-network", false, "permit loopback, private and link-local addresses")
	flags.StringArrayVar(&o.OnlyHosts, "only-host", nil, "contact only this `host`; repeatable")
	flags.StringArrayVar(&o.BlockHosts, "block-host", nil, "never contact this `host`; repeatable, and *.example.com covers subdomains")
	flags.StringArrayVar(&o.VolatileQueryKeys, "volatile-query-key", nil, "ignore this query `key` when matching requests; repeatable")
	flags.StringArrayVar(&o.KeepCookies, "keep-cookie", nil, "store the value of the cookie with this `name`; repeatable")
	flags.StringArrayVar(&o.AllowRequests, "allow-request", nil, "let an action send this `request`, such as \"POST /graphql\"; repeatable")
	flags.StringVar(&o.CAFile, "ca-file", "", "also trust the authorities in this PEM `file`")
	flags.StringVar(&o.StorageState, "storage-state", "", "start logged in, from a `file` that Playwright saved")
	flags.BoolVar(&d.noInteract, "no-interact", false, "load and scroll, but operate no control")
	flags.BoolVar(&d.interact, "interact", false, "operate controls even with --storage-state")
	flags.StringVar(&d.clock, "clock", "virtual", "virtual, or real for a page that the virtual clock disturbs")

	flags.StringVar(&d.viewport, "viewport", "", "the window's `size` (default 1280x720)")
	flags.Float64Var(&o.Settings.Scale, "scale", 0, "device pixels to a CSS pixel (default 1)")
	flags.StringVar(&o.Settings.Locale, "locale", "", "the browser's language (default en-US)")
	flags.StringVar(&o.Settings.TimeZone, "time-zone", "", "the browser's time `zone` (default UTC)")
	flags.StringVar(&o.Settings.ColorScheme, "color-scheme", "", "light or dark (default light)")
	flags.BoolVar(&d.reducedMotion, "reduced-motion", false, "prefer reduced motion")
	flags.StringVar(&o.Settings.UserAgent, "user-agent", "", "the browser's user agent (default its own)")
	flags.StringVar(&d.epoch, "epoch", "", "the page's starting `time`, as 2030-01-31T12:00:00Z or milliseconds (default now)")
	flags.Uint32Var(&o.Settings.Seed, "seed", 0, "the seed of Math.random and crypto, from 1 (default a fresh one)")

	flags.DurationVar(&d.maxTime, "max-time", 0, "the capture's budget of real time (default 30s)")
	flags.StringVar(&d.maxBytes, "max-bytes", "", "its budget of response bytes, as a `size` (default 256MiB)")
	flags.Int64Var(&o.Budgets.Nodes, "max-nodes", 0, "its budget of elements (default 100000)")
	flags.Int64Var(&o.Budgets.Height, "max-height", 0, "its budget of pixels scrolled (default 200000)")
	flags.Int64Var(&o.Budgets.Events, "max-events", 0, "its budget of requests, messages and dialogs (default 20000)")

	cmd.MarkFlagsMutuallyExclusive("interact", "no-interact")
	completeWith(cmd, "clock", "virtual", "real")
	completeWith(cmd, "color-scheme", "light", "dark")
	return d
}

func completeWith(cmd *cobra.Command, flag string, values ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

// parse turns the flags that are written as text into options.
func (d *drivingFlags) parse() (o capture.Options, err error) {
	o = d.options
	// Options take zero for no value.
	for _, name := range []string{"scale", "seed", "max-time", "max-nodes", "max-height", "max-events"} {
		if flag := d.flags.Lookup(name); flag.Changed && flag.Value.String() == flag.DefValue {
			return o, fmt.Errorf("--%s is 0; give more, or leave it out for the default", name)
		}
	}
	if clock := strings.ToLower(d.clock); clock != "virtual" {
		if o.RealClock = true; clock != "real" {
			return o, fmt.Errorf("--clock is %q; give virtual or real", d.clock)
		}
	}
	if d.flags.Changed("interact") {
		o.Interact = new(d.interact)
	} else if d.flags.Changed("no-interact") {
		o.Interact = new(!d.noInteract)
	}
	if d.flags.Changed("reduced-motion") {
		o.Settings.ReducedMotion = map[bool]string{true: "reduce", false: "no-preference"}[d.reducedMotion]
	}
	if d.maxTime != 0 && d.maxTime < time.Millisecond {
		return o, errors.New("--max-time is too short; give one like 90s")
	}
	o.Budgets.WallMs = d.maxTime.Milliseconds()
	var viewportErr, epochErr, sizeErr error
	o.Settings.Width, o.Settings.Height, viewportErr = pass.ParseViewport(d.viewport)
	o.Settings.Epoch, epochErr = pass.ParseEpoch("--epoch", d.epoch)
	o.Budgets.Bytes, sizeErr = pass.ParseSize("--max-bytes", d.maxBytes)
	return o, errors.Join(viewportErr, epochErr, sizeErr)
}
