package tools

import (
	"context"
	"path/filepath"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/cmd/internal/output"
	"github.com/clonegate/clonegate/replay"
	"github.com/clonegate/clonegate/reports/archivereport"
)

// driving holds the arguments that capture_page and check_equivalence share.
type driving struct {
	VolatileQueryKeys   []string `json:"volatileQueryKeys,omitempty" jsonschema:"query keys to ignore when requests are matched, such as a cache buster"`
	AllowPrivateNetwork bool     `json:"allowPrivateNetwork,omitempty" jsonschema:"permit localhost and private addresses"`
	OnlyHosts           []string `json:"onlyHosts,omitempty" jsonschema:"contact only these hosts"`
	BlockHosts          []string `json:"blockHosts,omitempty" jsonschema:"never contact these hosts; *.example.com covers subdomains"`
	KeepCookies         []string `json:"keepCookies,omitempty" jsonschema:"names of cookies whose values are stored, because the page reads them"`
	Interact            *bool    `json:"interact,omitempty" jsonschema:"false loads and scrolls the page, but operates no control"`
	MaxSeconds          int      `json:"maxSeconds,omitempty" jsonschema:"the capture's budget of real time; 30 by default"`
}

func refineDriving(properties map[string]*jsonschema.Schema) {
	properties["maxSeconds"].Minimum, properties["maxSeconds"].Maximum = new(1.0), new(600.0)
}

func (d driving) options() capture.Options {
	return capture.Options{
		VolatileQueryKeys: d.VolatileQueryKeys, AllowPrivateNetwork: d.AllowPrivateNetwork, OnlyHosts: d.OnlyHosts, BlockHosts: d.BlockHosts,
		KeepCookies: d.KeepCookies, Interact: d.Interact, Budgets: archive.Budgets{WallMs: int64(d.MaxSeconds) * 1000},
	}
}

// needs covers the folder above outDir too, because an archive is staged there.
func (d driving) needs(outDir string, archives ...string) Needs {
	needs := Needs{Browser: true, PrivateNetwork: d.AllowPrivateNetwork}
	if outDir != "" {
		needs.Paths = []string{outDir, filepath.Dir(filepath.Clean(outDir))}
	}
	for _, dir := range archives {
		if dir != "" {
			needs.Paths = append(needs.Paths, dir)
		}
	}
	return needs
}

type captureInput struct {
	URL    string `json:"url" jsonschema:"the page's http or https address"`
	OutDir string `json:"outDir" jsonschema:"the archive's folder, which must not exist yet"`
	driving
	Like string `json:"like,omitempty" jsonschema:"an archive whose settings, epoch and seed to take, so that the two can be compared"`
}

type replayInput struct {
	Archive       string `json:"archive" jsonschema:"the archive's folder"`
	RestoreTiming bool   `json:"restoreTiming,omitempty" jsonschema:"have responses arrive on the recorded schedule"`
}

type inspectInput struct {
	Path string `json:"path" jsonschema:"the archive's folder"`
}

func init() {
	register(definition[captureInput, *capture.Result]{
		name: "capture_page", title: "Archive a live page",
		description: "Use this to keep a live page so that it replays offline. It loads and scrolls the page, operates its harmless controls, " +
			"and seals all that was fetched in outDir. It never overwrites. For localhost, set allowPrivateNetwork. " +
			"Read termination: an archive can be published incomplete. It does not show that the archive behaves like the page; check_equivalence does. " +
			"Next: inspect_archive, replay_page or extract_behaviour on the archive.",
		hints: Hints{OpenWorld: true}, refine: refineDriving,
		needs: func(in captureInput) Needs { return in.needs(in.OutDir, in.Like) },
		run: func(ctx context.Context, in captureInput) (*capture.Result, error) {
			options := in.options()
			options.Like = in.Like
			return capture.Page(ctx, in.URL, in.OutDir, options)
		},
		summarize: output.CaptureText,
	})
	register(definition[replayInput, *replay.Result]{
		name: "replay_page", title: "Replay an archive offline",
		description: "Use this after capture_page to learn whether an archive runs without the network. It repeats the recorded drive in a browser. " +
			"aborted lists the requests that the archive could not answer, each with its nearest entry. " +
			"Next: if aborted names volatileQueryKeys, capture_page again with them; otherwise extract_behaviour or check_equivalence.",
		hints: Hints{ReadOnly: true, Idempotent: true}, paging: withView,
		needs: func(in replayInput) Needs { return Needs{Browser: true, Paths: []string{in.Archive}} },
		run: func(ctx context.Context, in replayInput) (*replay.Result, error) {
			return replay.Run(ctx, in.Archive, replay.Options{RestoreTiming: in.RestoreTiming})
		},
		summarize: output.ReplayText,
	})
	register(definition[inspectInput, *archive.Inspection]{
		name: "inspect_archive", title: "Check an archive",
		description: "Use this before relying on an archive, above all one from elsewhere. It checks every hash and lists what the capture lacks, " +
			"quickly and without a browser. A damaged archive is a result, with integrity.ok false. " +
			"Next: capture_page again if it is damaged or lacks something that matters; otherwise replay_page, extract_behaviour or check_equivalence.",
		hints: Hints{ReadOnly: true, Idempotent: true}, paging: withView,
		needs: func(in inspectInput) Needs { return Needs{Paths: []string{in.Path}} },
		run: func(_ context.Context, in inspectInput) (*archive.Inspection, error) {
			return archive.Inspect(in.Path)
		},
		summarize: archivereport.InspectText,
	})
}
