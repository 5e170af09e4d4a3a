// Package extract replays an archive and says which effects its page has, and which line of code makes each.
//
// Effects are observed while the recorded drive runs, so one that the drive never sets off has no node.
// Positions are resolved through the archive's own source maps. Nothing is fetched.
package extract

import (
	"context"
	"fmt"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/browser"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/observe"
	"github.com/clonegate/clonegate/internal/pass"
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
	a, err := archive.Open(dir)
	if err != nil {
		return nil, err
	}
	setup, err := pass.NewSetup(pass.Options{}, a)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	ctx, closeBrowser := browser.Share(ctx)
	defer closeBrowser()
	graph := &Graph{Version: graphVersion, URL: a.URL, Nodes: []Node{}, Unrepresented: []Unrepresented{}}
	spec := pass.Spec{Source: pass.Source{Archive: a}, Setup: setup, NoScreenshots: true}
	observe.Instrument(&spec)
	spec.Then = func(ctx context.Context, page *drive.Page) error {
		reports, err := observe.Take(ctx, page)
		for _, report := range reports {
			if report.Trouble != "" {
				graph.Warnings = append(graph.Warnings, report.Trouble)
			}
			for _, r := range report.Records {
				node := Node{Mechanism: Mechanism(r.Mechanism), Target: r.Target, Name: r.Name, Easing: r.Easing, Trigger: r.Trigger, Timing: Timing{DurationMs: r.DurationMs}}
				if r.Kind == observe.Effect && options.Filter.Matches(node) {
					graph.Nodes = append(graph.Nodes, node)
				}
			}
		}
		return err
	}
	seen, err := pass.Run(ctx, spec)
	if err != nil {
		return nil, err
	}
	graph.Aborted = seen.Misses()
	return graph, nil
}
