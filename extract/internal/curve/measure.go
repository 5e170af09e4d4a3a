package curve

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Sample is a value that was written at a time, in milliseconds.
type Sample struct {
	At    float64
	Value string
}

// Measurement is what a run of samples says.
type Measurement struct {
	DurationMs float64
	// Easing is a CSS function, and empty if the values do not go from one place to another.
	Easing string
	// Name is set if a customary curve fits.
	Name   string
	Points [][2]float64
}

const (
	// tolerance is the root mean square error, as a share of the distance, up to which a curve fits.
	tolerance = 0.004
	exact     = 0.00005
	// minFitted is how many samples it takes to tell curves apart.
	minFitted = 6
	maxPoints = 48
)

type point struct{ t, v float64 }

// Measure describes a motion that has ended.
func Measure(samples []Sample) Measurement {
	if len(samples) < 2 {
		return Measurement{}
	}
	m := Measurement{DurationMs: samples[len(samples)-1].At - samples[0].At, Points: Trace(samples)}
	points := leadingNumber(samples)
	low, high := extent(points)
	if m.Points == nil || math.Abs(points[len(points)-1].v-points[0].v) < (high-low)/3 {
		return m
	}
	if best, duration, ok := fit(points); ok {
		m.DurationMs, m.Name, m.Points, m.Easing = duration, best.name, Plot(best.f), best.css
	} else {
		m.Points = scaled(points, points[0].v, points[len(points)-1].v)
	}
	if m.Easing == "" {
		m.Easing = linearFunction(m.Points)
	}
	return m
}

// Trace returns the course of the values between their least and their greatest, or nil if they hold no number that changes.
func Trace(samples []Sample) [][2]float64 {
	points := leadingNumber(samples)
	low, high := extent(points)
	if !(high > low) || math.IsInf(high-low, 0) || points[len(points)-1].t <= points[0].t {
		return nil
	}
	return scaled(points, low, high)
}

func extent(points []point) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, p := range points {
		low, high = min(low, p.v), max(high, p.v)
	}
	return low, high
}

func thinned(points []point) []point {
	if len(points) <= maxPoints {
		return points
	}
	few := make([]point, maxPoints)
	for i := range few {
		few[i] = points[i*(len(points)-1)/(maxPoints-1)]
	}
	return few
}

func scaled(points []point, from, to float64) (out [][2]float64) {
	start, end := points[0].t, points[len(points)-1].t
	for _, p := range thinned(points) {
		out = append(out, [2]float64{round((p.t - start) / (end - start)), round((p.v - from) / (to - from))})
	}
	return out
}

var (
	hexColour = regexp.MustCompile(`#[0-9a-fA-F]{6}\b`)
	threeD    = strings.NewReplacer("3d(", "(")
)

// leadingNumber follows the number in the values that moves furthest. Values of another shape than the middle one are left out.
func leadingNumber(samples []Sample) (best []point) {
	if len(samples) == 0 {
		return nil
	}
	parse := func(s Sample) []float64 {
		return numbersIn(hexColour.ReplaceAllStringFunc(threeD.Replace(s.Value), func(colour string) string {
			rgb, _ := strconv.ParseUint(colour[1:], 16, 32)
			return fmt.Sprint(" ", rgb>>16, rgb>>8&255, rgb&255)
		}))
	}
	series := make([][]point, len(parse(samples[len(samples)/2])))
	for _, s := range samples {
		if numbers := parse(s); len(numbers) == len(series) {
			for i, n := range numbers {
				series[i] = append(series[i], point{s.At, n})
			}
		}
	}
	furthest := 0.0
	for _, points := range series {
		if low, high := extent(points); high-low > furthest {
			best, furthest = points, high-low
		}
	}
	return best
}

// fit tries each customary curve. The motion may have begun a frame before its first sample,
// and ended between two frames, so both ends are searched for.
func fit(all []point) (best named, duration float64, ok bool) {
	if len(all) < minFitted {
		return best, 0, false
	}
	last := len(all) - 1
	first, end, gap := all[0].t, all[last].t, max(all[2].t-all[1].t, all[last].t-all[last-1].t)
	points := thinned(all)
	leastError, start := math.Inf(1), 0.0
	for _, candidate := range catalogue() {
		// Rounded values come to rest before a curve with a flat end does.
		from, to, misfit := search(points, candidate.f, [2]float64{first - gap, all[1].t}, [2]float64{all[last-1].t, end + (end-first)/3})
		// The catalogue has the plainest curves first, and a later one must do clearly better.
		if misfit < leastError*0.9-1e-6 {
			best, start, duration, leastError = candidate, from, to-from, misfit
		}
		if leastError < exact {
			break
		}
	}
	if leastError > tolerance+grain(all) {
		return best, 0, false
	}
	// The samples cannot tell nearby durations apart, so the roundest that fits as well is given.
	for _, unit := range []float64{100, 50, 10} {
		rounded := math.Round(duration/unit) * unit
		// Some curves look the same from any start, so the end may be what is certain.
		for _, from := range []float64{first, first - gap, start, start + duration - rounded} {
			isPossible := rounded > 0 && from >= first-gap-1 && from <= all[1].t
			if isPossible && misfitOf(points, best.f, from, from+rounded) <= leastError*1.25+grain(all)+exact {
				return best, rounded, true
			}
		}
	}
	return best, math.Round(duration), true
}

// grain is the error that rounding to whole numbers adds, if the values were rounded.
func grain(points []point) float64 {
	if slices.ContainsFunc(points, func(p point) bool { return p.v != math.Round(p.v) }) {
		return 0
	}
	low, high := extent(points)
	return min(0.3/(high-low), 2*tolerance)
}

// search narrows a grid of starts and ends down to the pair that fits best.
func search(points []point, f Func, starts, ends [2]float64) (from, to, least float64) {
	const cells = 8
	least = math.Inf(1)
	for range 9 {
		startStep, endStep := (starts[1]-starts[0])/cells, (ends[1]-ends[0])/cells
		for i := range cells + 1 {
			for j := range cells + 1 {
				start, end := starts[0]+float64(i)*startStep, ends[0]+float64(j)*endStep
				if misfit := misfitOf(points, f, start, end); misfit < least {
					from, to, least = start, end, misfit
				}
			}
		}
		if least > 20*tolerance {
			break
		}
		starts, ends = [2]float64{from - 2*startStep, from + 2*startStep}, [2]float64{to - 2*endStep, to + 2*endStep}
	}
	return from, to, least
}

// misfitOf is the error of f played from start to end, stretched to go through the first and last values.
func misfitOf(points []point, f Func, start, end float64) float64 {
	progress := func(p point) float64 { return f(min(1, max(0, (p.t-start)/(end-start)))) }
	first, last := points[0], points[len(points)-1]
	base, covered := progress(first), progress(last)-progress(first)
	// Samples that show only part of a curve would fit many.
	if !(covered > 0.7) || progress(last) < 0.99 {
		return math.Inf(1)
	}
	sum := 0.0
	for _, p := range points {
		off := (p.v-first.v)/(last.v-first.v) - (progress(p)-base)/covered
		sum += off * off
	}
	return math.Sqrt(sum / float64(len(points)))
}

func linearFunction(points [][2]float64) string {
	var stops []string
	for i, p := range points {
		if i%2 == 0 || i == len(points)-1 {
			stops = append(stops, fmt.Sprintf("%g %.4g%%", p[1], p[0]*100))
		}
	}
	return "linear(" + strings.Join(stops, ", ") + ")"
}
