package tools

import (
	"context"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/cmd/internal/output"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/replay"
	"github.com/clonegate/clonegate/reports/archivereport"
)

type captureInput struct {
	URL string `json:"url" jsonschema:"the page's http or https address"`
	withSettings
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
		hints: Hints{OpenWorld: true}, command: "clonegate capture", takes: settings.Capture, requires: []string{settings.Out.Argument},
		needs: func(captureInput) Needs { return Needs{Browser: true} },
		run: func(ctx context.Context, in captureInput) (*capture.Result, error) {
			return capture.Page(ctx, in.URL, in.given.Out, in.given.OnePage())
		},
		summarize: output.CaptureText,
	})
	register(definition[replayInput, *replay.Result]{
		name: "replay_page", title: "Replay an archive offline", command: "clonegate replay",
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
		name: "inspect_archive", title: "Check an archive", command: "clonegate inspect",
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
