package settings

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/sys/wording"
	"github.com/clonegate/clonegate/internal/sys/yamlfile"
)

const maxWaitMs = 600_000

var stepKinds = []string{explore.Click, explore.DoubleClick, explore.RightClick, explore.Hover, explore.Focus, explore.Type, explore.Key, explore.Drag, explore.Wheel, explore.Scroll,
	explore.Fill, explore.Select, explore.Check, explore.Upload, explore.Expect, explore.Reload, explore.Back, explore.Forward, explore.Goto}

// These are written as kinds of their own, and done as a check and a fill.
const uncheck, secret = "uncheck", "secret"

// stepExtras are the keys that each kind of step may have beside its own, wait and dialog.
var stepExtras = map[string][]string{
	explore.Type: {"selector"}, explore.Key: {"selector"}, explore.Scroll: {"selector", "x"}, explore.Drag: {"x", "y"}, explore.Wheel: {"x", "y"},
	explore.Fill: {"selector"}, secret: {"selector"}, explore.Select: {"selector"}, explore.Upload: {"selector"}, explore.Expect: {"selector"},
}

// KeyNames are the keys that a step may press, beside single characters.
var KeyNames = strings.Fields("Enter Escape Tab Space Backspace Delete Home End PageUp PageDown ArrowLeft ArrowUp ArrowRight ArrowDown")

var modifiers = regexp.MustCompile(`^(?:(?:Control|Shift|Alt|Meta)\+)*`)

func steps() kind[[]archive.Action] {
	return kind[[]archive.Action]{
		Shape: Shape{Type: "array", Items: "object"},
		read: func(v yamlfile.Value) (all []archive.Action) {
			for _, item := range v.List() {
				step := readStep(item.Called("a step"))
				if err := checkStep(step); err != nil {
					item.Fail("this step %w", err)
				}
				all = append(all, step)
			}
			return all
		},
		check: func(_ wording.Term, all []archive.Action) ([]archive.Action, error) {
			all = slices.Clone(all)
			for i, step := range all {
				if err := checkStep(step); err != nil {
					return nil, fmt.Errorf("step %d %w", i+1, err)
				}
				if step.On != nil && step.On.Label == "" {
					all[i].On = new(*step.On)
					all[i].On.Label = step.On.Selector
				}
			}
			return all, nil
		},
		paths: func(all []archive.Action) (paths []string) {
			for _, step := range all {
				if step.Do == explore.Upload && step.Text != "" {
					paths = append(paths, step.Text)
				}
			}
			return paths
		},
	}
}

func stepLists() kind[[][]archive.Action] {
	one := steps()
	return kind[[][]archive.Action]{
		read: func(v yamlfile.Value) (all [][]archive.Action) {
			for _, item := range v.List() {
				all = append(all, one.read(item.Called("a journey")))
			}
			return all
		},
		check: func(name wording.Term, all [][]archive.Action) (_ [][]archive.Action, err error) {
			all = slices.Clone(all)
			for i := range all {
				if len(all[i]) == 0 {
					return nil, wording.Errorf("%v has a journey with no step; give it one", name)
				}
				if all[i], err = one.check(name, all[i]); err != nil {
					return nil, fmt.Errorf("in journey %d, %w", i+1, err)
				}
			}
			return all, nil
		},
		paths: func(all [][]archive.Action) []string { return one.paths(slices.Concat(all...)) },
	}
}

func readStep(v yamlfile.Value) archive.Action {
	kinds := slices.Concat(stepKinds, []string{uncheck, secret})
	values := v.Mapping(slices.Concat(kinds, []string{explore.Wait, "dialog", "selector", "x", "y"})...)
	step := archive.Action{Do: explore.Wait}
	if at := slices.IndexFunc(values, func(item yamlfile.Value) bool { return slices.Contains(kinds, item.Key) }); at >= 0 {
		step.Do = values[at].Key
	}
	if len(values) == 0 {
		v.Fail("this step is empty; write one like `click: \"#menu\"`")
	}
	for _, item := range values {
		if item.Key != step.Do && item.Key != explore.Wait && item.Key != "dialog" && !slices.Contains(stepExtras[step.Do], item.Key) {
			item.Fail("%s does not go with %s; start each step with its own dash", item.Key, step.Do)
		}
		switch item.Key {
		case explore.Wait:
			step.WaitMs = item.Milliseconds()
		case explore.Type, explore.Key, explore.Goto, explore.Fill, explore.Select, explore.Expect:
			step.Text = item.AnyText()
		case explore.Upload:
			step.Text = item.Path()
		case secret:
			step.Env = item.Text()
		case explore.Reload, explore.Back, explore.Forward:
			if !strings.EqualFold(item.AnyText(), "true") {
				item.Fail("write this step as `%s: true`", item.Key)
			}
		case "dialog":
			step.Dialog = strings.ToLower(item.AnyText())
		case "x":
			step.X = int(item.Whole(-1e7, 1e7))
		case "y", explore.Scroll:
			step.Y = int(item.Whole(-1e7, 1e7))
		default:
			step.On = &archive.Control{Selector: item.Selector()}
		}
	}
	switch step.Do {
	case uncheck:
		step.Do, step.Text = explore.Check, explore.Off
	case secret:
		step.Do = explore.Fill
	}
	return step
}

// checkStep refuses a step that the driver could not do.
func checkStep(step archive.Action) error {
	needsSelector := !slices.Contains([]string{explore.Wait, explore.Scroll, explore.Key}, step.Do) && !explore.Navigates(step.Do)
	key := modifiers.ReplaceAllString(step.Text, "")
	switch {
	case step.Do != explore.Wait && !slices.Contains(stepKinds, step.Do):
		return fmt.Errorf("does %q; use %s or wait", step.Do, strings.Join(stepKinds, ", "))
	case needsSelector && step.On == nil || step.On != nil && step.On.Selector+step.On.Tag == "":
		return errors.New("(" + step.Do + ") needs a selector")
	case step.Do == explore.Key && len([]rune(key)) != 1 && !slices.Contains(KeyNames, key):
		return fmt.Errorf("presses %q; give one character, or one of %s, with Control+, Shift+, Alt+ or Meta+ before it for a chord", step.Text, strings.Join(KeyNames, ", "))
	case step.Do == explore.Goto && !slices.ContainsFunc([]string{"/", "#", "?", "http://", "https://"}, func(start string) bool { return strings.HasPrefix(step.Text, start) }):
		return fmt.Errorf("goes to %q; give a path such as /cart, or an http or https URL", step.Text)
	case !slices.Contains([]string{"", explore.Accept, explore.Dismiss}, step.Dialog):
		return fmt.Errorf("answers a dialog with %q; use accept or dismiss", step.Dialog)
	case step.WaitMs < 0 || step.WaitMs > maxWaitMs:
		return fmt.Errorf("waits %d ms; give from 0 to %d", step.WaitMs, maxWaitMs)
	case step.Env != "":
		return checkSecretVar(step.Env)
	}
	return nil
}
