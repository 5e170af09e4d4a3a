package extract

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/extract/internal/curve"
	"github.com/clonegate/clonegate/extract/internal/served"
	"github.com/clonegate/clonegate/internal/pass/observe"
)

// The kinds of Unrepresented.
const (
	moved    = "moved"
	declared = "declared"
	dropped  = "dropped"
)

// maxMeasured bounds the motions whose curves are fitted, which takes some milliseconds each.
const maxMeasured = 300

type builder struct {
	*locator
	graph    *Graph
	measured int
}

func build(a *archive.Archive, j *journal, rules *observe.Rules, filter Filter) *Graph {
	graph := &Graph{
		Version: graphVersion, URL: a.URL, Nodes: []Node{}, Unrepresented: []Unrepresented{}, Warnings: j.warnings, Filmstrip: j.shots,
		Observed: Observed{Shaders: []Shader{}, CanvasContexts: []CanvasContext{}, Listeners: []Listener{}},
	}
	b := &builder{locator: newLocator(served.Open(a), rules, j.entries), graph: graph}
	for _, e := range j.entries {
		b.add(e)
	}
	slices.SortStableFunc(graph.Nodes, func(a, b Node) int { return cmp.Compare(a.AtMs, b.AtMs) })
	b.addMovingImages()
	b.addDropped(j.documents)
	b.addNeverRun()
	graph.Nodes = slices.DeleteFunc(graph.Nodes, func(node Node) bool { return !filter.Matches(node) })
	return graph
}

func (b *builder) add(e *entry) {
	observed := &b.graph.Observed
	switch e.Kind {
	case observe.Effect:
		if node := b.node(e); e.Unplayed {
			b.unrepresented(declared, fmt.Sprintf("%s %s on %s", node.Mechanism, node.Name, e.subject()), "it was set up, and never began", node.Site)
		} else {
			b.graph.Nodes = append(b.graph.Nodes, node)
		}
	case observe.Listener:
		site, _ := b.callSite(e)
		site.Stack = nil
		observed.Listeners = append(observed.Listeners, Listener{e.Name, e.Target, e.within(), site})
	case observe.Context:
		site, _ := b.callSite(e)
		observed.CanvasContexts = append(observed.CanvasContexts, CanvasContext{e.Name, e.Target, e.within(), site})
	case observe.Shader:
		site, _ := b.callSite(e)
		observed.Shaders = append(observed.Shaders, Shader{e.Name, e.Target, e.Text, b.writtenAt(e.Text), site})
		if e.Truncated {
			b.unrepresented(dropped, e.Name+" shader of "+e.subject(), "its text is cut at 256 Ki characters", site)
		}
	case observe.Unexplained:
		var site Site
		if len(e.Stack) > 0 {
			site, _ = b.callSite(e)
		}
		b.unrepresented(moved, e.subject(), e.Reason, site)
	}
}

func (b *builder) unrepresented(kind, subject, reason string, site Site) {
	b.graph.Unrepresented = append(b.graph.Unrepresented, Unrepresented{kind, subject, reason, site})
}

func (b *builder) node(e *entry) Node {
	node := Node{
		Mechanism: Mechanism(e.Mechanism), Target: e.Target + e.Pseudo, Within: e.within(), Name: e.Name, Properties: append([]string{}, e.Properties...),
		Timing: Timing{DurationMs: e.DurationMs, DelayMs: e.DelayMs, Direction: e.Direction}, Easing: e.Easing, Curve: e.Curve,
		Trigger: cmp.Or(e.Trigger, e.input, "load"), AtMs: e.At, Step: e.step, Runs: e.Runs, Details: map[string]string{}, Picture: e.picture,
	}
	maps.Copy(node.Details, e.Details)
	_ = json.Unmarshal(e.ScrollTrigger, &node.ScrollTrigger)
	switch {
	case e.Rule != 0:
		node.Site, node.Library = b.ruleSite(e, node.Details)
	case e.Element != nil:
		node.Site, node.Library = b.elementSite(e)
	default:
		node.Site, node.Library = b.callSite(e)
	}
	node.Library = cmp.Or(e.Library, node.Library)

	iterations := e.Iterations
	if node.Mechanism == ScriptFrame || node.Mechanism == Canvas || node.Mechanism == WebGL {
		iterations = 1
		if node.Measured = e.DurationMs > 0 && !e.Ongoing; e.Ongoing {
			iterations, node.Timing.DurationMs = -1, 0
		}
	}
	if node.Timing.Endless = iterations < 0; !node.Timing.Endless {
		node.Timing.Iterations = &iterations
	}
	if len(e.Samples) > 0 {
		b.measure(&node, e)
	} else if node.Curve == nil {
		node.Curve = curve.Plot(curve.Parse(node.Easing))
	}
	return node
}

func (b *builder) measure(node *Node, e *entry) {
	samples := make([]curve.Sample, len(e.Samples))
	for i, sample := range e.Samples {
		samples[i] = curve.Sample(sample)
	}
	node.Details["from"], node.Details["samples"] = samples[0].Value, strconv.Itoa(len(samples))
	switch {
	case e.Ongoing, e.Follows:
		node.Curve = curve.Trace(samples)
	case e.Truncated || b.measured == maxMeasured:
		node.Curve = curve.Trace(samples)
		b.unrepresented(dropped, "timing of "+e.Name+" on "+e.subject(), fmt.Sprintf("only %d motions of up to 640 frames are measured", maxMeasured), node.Site)
	default:
		b.measured++
		m := curve.Measure(samples)
		node.Measured, node.Timing.DurationMs, node.Easing, node.EasingName, node.Curve = true, m.DurationMs, m.Easing, m.Name, m.Points
		node.Details["to"] = samples[len(samples)-1].Value
	}
}
