package config

import (
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/pass"
)

// stepExtras are the keys that each kind of step may have beside its own and wait.
var stepExtras = map[string][]string{
	explore.Type: {"selector"}, explore.Key: {"selector"}, explore.Scroll: {"selector", "x"}, explore.Drag: {"x", "y"}, explore.Wheel: {"x", "y"},
}

var stepKinds = []string{explore.Click, explore.DoubleClick, explore.RightClick, explore.Hover, explore.Focus, explore.Type, explore.Key, explore.Drag, explore.Wheel, explore.Scroll}

func (r *reader) steps(v value) (steps []archive.Action) {
	for _, item := range r.list(v) {
		step := r.step(value{item.Node, "a step"})
		if err := pass.CheckSteps([]archive.Action{step}); err != nil {
			r.fail(item.Line, "%s", strings.Replace(err.Error(), "step 1", "this step", 1))
		}
		steps = append(steps, step)
	}
	return steps
}

func (r *reader) step(v value) archive.Action {
	values := r.mapping(v, slices.Concat(stepKinds, []string{explore.Wait, "selector", "x", "y"})...)
	step := archive.Action{Do: explore.Wait}
	if at := slices.IndexFunc(values, func(item value) bool { return slices.Contains(stepKinds, item.key) }); at >= 0 {
		step.Do = values[at].key
	}
	if len(values) == 0 {
		r.fail(v.Line, "this step is empty; write one like `click: \"#menu\"`")
	}
	for _, item := range values {
		if item.key != step.Do && item.key != explore.Wait && !slices.Contains(stepExtras[step.Do], item.key) {
			r.fail(item.Line, "%s does not go with %s; start each step with its own dash", item.key, step.Do)
		}
		switch item.key {
		case explore.Wait:
			step.WaitMs = r.milliseconds(item)
		case explore.Type, explore.Key:
			step.Text = r.anyText(item)
		case "x":
			step.X = int(r.whole(item, -1e7, 1e7))
		case "y", explore.Scroll:
			step.Y = int(r.whole(item, -1e7, 1e7))
		default:
			selector := r.selector(item)
			step.On = &archive.Control{Label: selector, Selector: selector}
		}
	}
	return step
}
