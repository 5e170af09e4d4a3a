package drive

import (
	"context"
	"strings"

	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/source"
)

// takeRuns returns what has run of the page's scripts since it was last called, if that is being counted.
func (o *Observer) takeRuns(ctx context.Context) (runs []source.Run, err error) {
	if !o.config.Coverage || o.targets.topIsLeaving() {
		return nil, nil
	}
	scripts, err := answer(ctx, o.tab, o.session.TakeScriptCoverage().Wait)
	if cdp.Refused(err) {
		return nil, nil
	}
	for _, script := range scripts {
		if !strings.HasPrefix(script.URL, "http") {
			continue
		}
		run := source.Run{ID: string(script.ScriptID) + " " + script.URL, Address: script.URL}
		for _, function := range script.Functions {
			for _, r := range function.Ranges {
				run.Ranges = append(run.Ranges, source.Range{Start: int(r.StartOffset), End: int(r.EndOffset), Count: int(r.Count)})
			}
		}
		runs = append(runs, run)
	}
	return runs, err
}
