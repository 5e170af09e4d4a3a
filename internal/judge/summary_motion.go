package judge

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	animationPart = regexp.MustCompile(`^(::\S+ )?animation (?:\d+ )?(keyframes|timing|easing|progress)$`)
	timingParts   = regexp.MustCompile(`^(.+), delay (.+), (.+) times, (.+), fill (.+)$`)
	keyframe      = regexp.MustCompile(`([\d.]+%) \{([^{}]*)\}`)
	pathEnd       = regexp.MustCompile(` \(\d+ changes(, #\w*)?\)$`)
	pathSample    = regexp.MustCompile(`^([\d.]+)ms (.*)$`)
)

// motionSummary says what moved and how. It is empty for values that it cannot read.
func motionSummary(target string, f Field) string {
	if part := animationPart.FindStringSubmatch(f.Property); part != nil {
		return animationSummary(target+strings.TrimSpace(part[1]), part[2], f.Live, f.Replay)
	}
	if property, isPath := strings.CutPrefix(f.Property, "path of "); isPath {
		return pathSummary(strings.TrimPrefix(property, "@")+" of "+target, readPath(f.Live), readPath(f.Replay), f)
	}
	if event, isTime := strings.CutPrefix(f.Property, "time of "); isTime {
		when := func(value string) string {
			if value == "" {
				return "at once or never"
			}
			return "after " + value
		}
		return fmt.Sprintf("the %s in %s came %s, and comes %s", strings.TrimPrefix(event, "the "), target, when(f.Live), when(f.Replay))
	}
	return ""
}

func animationSummary(target, part, live, replay string) string {
	switch {
	case replay == "":
		return fmt.Sprintf("%s has lost an animation, with the %s %s", target, part, quoteValue(live))
	case live == "":
		return fmt.Sprintf("%s has a new animation, with the %s %s", target, part, quoteValue(replay))
	}
	var changes []string
	switch part {
	case "timing":
		changes = timingChanges(live, replay)
	case "keyframes":
		changes = keyframeChanges(live, replay)
	}
	if len(changes) == 0 {
		changes = []string{"its " + strings.Replace(part, "keyframes", "list of keyframes", 1) + " " + wasAndIs(live, replay)}
	}
	return fmt.Sprintf("%s animates differently: %s", target, strings.Join(changes[:min(2, len(changes))], "; "))
}

func timingChanges(live, replay string) (changes []string) {
	was, is := timingParts.FindStringSubmatch(live), timingParts.FindStringSubmatch(replay)
	if was == nil || is == nil {
		return nil
	}
	for i, name := range []string{"duration", "delay in ms", "number of runs", "direction", "fill"} {
		if was[i+1] != is[i+1] {
			changes = append(changes, "its "+name+" "+wasAndIs(was[i+1], is[i+1]))
		}
	}
	return changes
}

// keyframeChanges is empty unless both sides have their frames at the same offsets.
func keyframeChanges(live, replay string) (changes []string) {
	was, is := keyframe.FindAllStringSubmatch(live, -1), keyframe.FindAllStringSubmatch(replay, -1)
	if !slices.EqualFunc(was, is, func(a, b []string) bool { return a[1] == b[1] }) {
		return nil
	}
	for i := range was {
		var names []string
		values := map[string][2]string{}
		for side, frame := range []string{was[i][2], is[i][2]} {
			for declaration := range strings.SplitSeq(frame, "; ") {
				name, value, _ := strings.Cut(declaration, ": ")
				both := values[name]
				both[side] = value
				names, values[name] = union(names, []string{name}, identical), both
			}
		}
		for _, name := range names {
			if both := values[name]; both[0] != both[1] {
				changes = append(changes, fmt.Sprintf("its %s at %s %s", name, was[i][1], wasAndIs(both[0], both[1])))
			}
		}
	}
	return changes
}

// pathPoint is a value that a script wrote, and when.
type pathPoint struct{ ms, value string }

func readPath(path string) (points []pathPoint) {
	for sample := range strings.SplitSeq(pathEnd.ReplaceAllString(path, ""), " → ") {
		parts := pathSample.FindStringSubmatch(sample)
		if parts == nil {
			return nil
		}
		points = append(points, pathPoint{parts[1], parts[2]})
	}
	return points
}

func pathSummary(subject string, was, is []pathPoint, f Field) string {
	route := func(points []pathPoint) string {
		first, last := points[0], points[len(points)-1]
		return fmt.Sprintf("from %s at %s ms to %s at %s ms", quoteValue(first.value), first.ms, quoteValue(last.value), last.ms)
	}
	switch {
	case was != nil && f.Replay == "":
		return fmt.Sprintf("%s no longer moves: it went %s", subject, route(was))
	case is != nil && f.Live == "":
		return fmt.Sprintf("%s did not move, and goes %s", subject, route(is))
	case was == nil || is == nil:
		return ""
	case route(was) != route(is):
		return fmt.Sprintf("%s moves differently: it went %s, and goes %s", subject, route(was), route(is))
	}
	for _, point := range was {
		if at := slices.IndexFunc(is, func(other pathPoint) bool { return other.ms == point.ms }); at >= 0 && is[at] != point {
			return fmt.Sprintf("%s takes another way to the same end: at %s ms it %s", subject, point.ms, wasAndIs(point.value, is[at].value))
		}
	}
	count := func(path string) string { return cmp.Or(strings.Trim(pathEnd.FindString(path), " ()"), path) }
	if count(f.Live) == count(f.Replay) {
		return ""
	}
	return fmt.Sprintf("%s takes other steps to the same end: its way %s", subject, wasAndIs(count(f.Live), count(f.Replay)))
}
