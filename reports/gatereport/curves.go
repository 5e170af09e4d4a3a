package gatereport

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/sys/display"
)

// The size of a chart's plot, in the units of its SVG.
const chartWidth, chartHeight = 300, 130

// chart is both sides' curves of one motion field, on the same axes.
type chart struct {
	Title, Across, Low, High string
	// Live and Replay are the points of a polyline, and LiveLabel and ReplayLabel say what each shows.
	Live, Replay, LiveLabel, ReplayLabel string
}

type sample struct{ x, y float64 }

// chartOf returns nil for a field that has no curve.
func chartOf(f gate.Field) *chart {
	c := &chart{Title: display.Selector(f.Target) + " " + f.Property}
	var live, replay []sample
	switch {
	case f.Kind != gate.Motion:
		return nil
	case strings.HasSuffix(f.Property, "easing"):
		c.LiveLabel, c.ReplayLabel = differingEasings(f.Live, f.Replay)
		live, replay, c.Across = easingCurve(c.LiveLabel), easingCurve(c.ReplayLabel), "progress over one iteration"
	case strings.HasPrefix(f.Property, "path of "):
		live, replay = pathCurves(f.Live, f.Replay)
	}
	all := slices.Concat(live, replay)
	if len(all) < 2 {
		return nil
	}
	low, high := all[0], all[0]
	for _, s := range all {
		low, high = sample{min(low.x, s.x), min(low.y, s.y)}, sample{max(high.x, s.x), max(high.y, s.y)}
	}
	if c.Across == "" {
		c.Across = fmt.Sprintf("%g to %g ms after the checkpoint before %s", low.x, high.x, f.Checkpoint)
	}
	c.Low, c.High = strconv.FormatFloat(low.y, 'g', 4, 64), strconv.FormatFloat(high.y, 'g', 4, 64)
	plot := func(curve []sample) string {
		var points []string
		for _, s := range curve {
			x, y := (s.x-low.x)/max(high.x-low.x, 1e-9), (s.y-low.y)/max(high.y-low.y, 1e-9)
			points = append(points, fmt.Sprintf("%.1f,%.1f", x*chartWidth, (1-y)*chartHeight))
		}
		return strings.Join(points, " ")
	}
	c.Live, c.Replay = plot(live), plot(replay)
	return c
}

var (
	numberInText = regexp.MustCompile(`-?\d*\.?\d+(e[-+]?\d{1,2})?`)
	oneEasing    = regexp.MustCompile(`[a-z-]+(\([^)]*\))?`)
	pathSummary  = regexp.MustCompile(` \(\d+ changes(, #\w*)?\)$`)
)

func numbersIn(text string) (all []float64) {
	for _, word := range numberInText.FindAllString(text, -1) {
		if number, err := strconv.ParseFloat(word, 64); err == nil {
			all = append(all, number)
		}
	}
	return all
}

// differingEasings picks, from each side's list of easings, the first pair that differs.
func differingEasings(live, replay string) (string, string) {
	as, bs := append(oneEasing.FindAllString(live, -1), ""), append(oneEasing.FindAllString(replay, -1), "")
	for len(as) > 2 && len(bs) > 2 && as[0] == bs[0] {
		as, bs = as[1:], bs[1:]
	}
	return as[0], bs[0]
}

var easingKeywords = map[string]string{
	"linear": "linear(0, 1)", "ease": "cubic-bezier(.25, .1, .25, 1)", "ease-in": "cubic-bezier(.42, 0, 1, 1)",
	"ease-out": "cubic-bezier(0, 0, .58, 1)", "ease-in-out": "cubic-bezier(.42, 0, .58, 1)", "step-start": "steps(1, start)", "step-end": "steps(1)",
}

func easingCurve(easing string) (curve []sample) {
	if spelled, ok := easingKeywords[easing]; ok {
		easing = spelled
	}
	const resolution = 48
	name, arguments, _ := strings.Cut(easing, "(")
	switch n := numbersIn(arguments); {
	case name == "cubic-bezier" && len(n) == 4:
		for i := range resolution + 1 {
			t := float64(i) / resolution
			along := func(p1, p2 float64) float64 { return 3*(1-t)*t*((1-t)*p1+t*p2) + t*t*t }
			curve = append(curve, sample{along(n[0], n[2]), along(n[1], n[3])})
		}
	case name == "steps" && len(n) == 1 && n[0] >= 1:
		steps := math.Min(n[0], resolution)
		first, jumps := 0.0, steps
		switch {
		case strings.Contains(arguments, "start"):
			first = 1
		case strings.Contains(arguments, "both"):
			first, jumps = 1, steps+1
		case strings.Contains(arguments, "none"):
			jumps = max(steps-1, 1)
		}
		for i := 0.0; i < steps; i++ {
			curve = append(curve, sample{i / steps, (i + first) / jumps}, sample{(i + 1) / steps, (i + first) / jumps})
		}
	case name == "linear":
		stops := strings.Split(arguments, ",")
		for i, stop := range stops {
			if n := numbersIn(stop); len(n) == 1 {
				curve = append(curve, sample{float64(i) / float64(max(len(stops)-1, 1)), n[0]})
			} else if len(n) > 1 {
				curve = append(curve, sample{n[1] / 100, n[0]})
			}
		}
	}
	return curve
}

// pathCurves reads two values like "16ms translate(4px, 0px) → 32ms …". Of the numbers in each sample, it follows the one that moves most.
func pathCurves(live, replay string) (a, b []sample) {
	read := func(path string, nth int) (curve []sample) {
		for point := range strings.SplitSeq(pathSummary.ReplaceAllString(path, ""), " → ") {
			// The 3 of translate3d is no coordinate.
			if n := numbersIn(strings.ReplaceAll(point, "3d(", "(")); len(n) > nth {
				curve = append(curve, sample{n[0], n[nth]})
			}
		}
		return curve
	}
	widest := -1.0
	for nth := 1; ; nth++ {
		first, second := read(live, nth), read(replay, nth)
		all := slices.Concat(first, second)
		if len(all) == 0 {
			return a, b
		}
		spread := 0.0
		for _, s := range all {
			spread = max(spread, math.Abs(s.y-all[0].y))
		}
		if slices.Equal(first, second) {
			spread = 0
		}
		if spread > widest {
			widest, a, b = spread, first, second
		}
	}
}
