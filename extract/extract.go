// Package extract replays an archive and says which effects its page has, and which line of code makes each.
//
// Effects are observed while the recorded drive runs, so one that the drive never sets off has no node.
// Positions are resolved through the archive's own source maps. Nothing is fetched.
package extract

import (
	"context"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/pass/observe"
	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

// Options say what Run returns.
type Options struct {
	// Filter picks the nodes to keep.
	Filter Filter
	// Screenshots fills in Graph.Filmstrip and each node's Picture.
	Screenshots bool
}

// Run verifies the archive in dir, replays it under observation and returns its behaviour graph.
func Run(ctx context.Context, dir string, options Options) (*Graph, error) {
	if err := options.Filter.Validate(); err != nil {
		return nil, err
	}
	spec, err := pass.Archived(dir)
	if err != nil {
		return nil, err
	}
	a := spec.Archive
	ctx, closeBrowser := chromium.Share(ctx)
	defer closeBrowser()

	log := &journal{settings: a.Environment.Replay}
	spec.NoScreenshots, spec.After = !options.Screenshots, log.take
	observe.Instrument(&spec)
	rules := observe.WatchRules(&spec)
	progress.Report(ctx, "observing %s", a.URL)
	seen, err := pass.Run(ctx, spec)
	if err != nil {
		return nil, err
	}
	progress.Report(ctx, "tracing effects to their sources")
	graph := build(a, log, rules, options.Filter)
	graph.Aborted = seen.Misses()
	if seen.Stopped != nil {
		graph.Warnings = append(graph.Warnings, "the drive ended early, so later effects are missing: "+seen.Stopped.Error())
	}
	if reason := a.Termination.Reason; a.Termination.Outcome != archive.Complete {
		graph.Warnings = append(graph.Warnings, wording.From(ctx).Sprintf("the capture is incomplete (%s), so effects may be missing; %v lists its gaps", reason, wording.Command("clonegate inspect")))
	}
	graph.Partial = graph.Partial || len(graph.Warnings) > 0 || len(graph.Aborted) > 0
	graph.Warnings = append(graph.Warnings, seen.BrowserNotes(a)...)
	return graph, nil
}
