// Package curve evaluates easing functions, and finds the one that sampled values follow.
package curve

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Func maps time to progress, each from 0 to 1.
type Func func(float64) float64

var keywords = map[string]string{
	"ease": "cubic-bezier(0.25, 0.1, 0.25, 1)", "ease-in": "cubic-bezier(0.42, 0, 1, 1)",
	"ease-out": "cubic-bezier(0, 0, 0.58, 1)", "ease-in-out": "cubic-bezier(0.42, 0, 0.58, 1)",
	"step-start": "steps(1, start)", "step-end": "steps(1)", "discrete": "steps(1)",
}

var call = regexp.MustCompile(`^([a-z-]+)\(([^()]*)\)$`)

// Parse reads one CSS easing function, as the browser serializes it. It returns nil for anything else.
func Parse(easing string) Func {
	if spelled, ok := keywords[easing]; ok {
		easing = spelled
	}
	if easing == "linear" || easing == "paced" {
		return func(t float64) float64 { return t }
	}
	match := call.FindStringSubmatch(easing)
	if match == nil {
		return nil
	}
	switch n := numbersIn(match[2]); {
	case match[1] == "cubic-bezier" && len(n) == 4:
		return bezier(n[0], n[1], n[2], n[3])
	case match[1] == "steps" && len(n) == 1 && n[0] >= 1:
		return steps(n[0], match[2])
	case match[1] == "linear" && len(n) >= 4 && len(n) == 2*strings.Count(match[2], "%"):
		return polyline(n)
	}
	return nil
}

var number = regexp.MustCompile(`-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?`)

func numbersIn(text string) (numbers []float64) {
	for _, digits := range number.FindAllString(text, -1) {
		// A larger one could overflow on the way to a curve.
		if n, err := strconv.ParseFloat(digits, 64); err == nil && math.Abs(n) < 1e15 {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

func bezier(x1, y1, x2, y2 float64) Func {
	along := func(a, b, s float64) float64 { return 3*a*s*(1-s)*(1-s) + 3*b*s*s*(1-s) + s*s*s }
	return func(t float64) float64 {
		low, high := 0.0, 1.0
		for range 20 {
			if middle := (low + high) / 2; along(x1, x2, middle) < t {
				low = middle
			} else {
				high = middle
			}
		}
		return along(y1, y2, (low+high)/2)
	}
}

func steps(count float64, arguments string) Func {
	lead, jumps := 0.0, count
	switch {
	case strings.HasSuffix(arguments, "start"):
		lead = 1
	case strings.HasSuffix(arguments, "both"):
		lead, jumps = 1, count+1
	case strings.HasSuffix(arguments, "none"):
		jumps = max(1, count-1)
	}
	return func(t float64) float64 { return min(1, (math.Floor(t*count)+lead)/jumps) }
}

// polyline takes pairs of a progress and a percentage of the time.
func polyline(n []float64) Func {
	return func(t float64) float64 {
		for i := 2; i < len(n); i += 2 {
			if from, to := n[i-1]/100, n[i+1]/100; t <= to && to > from {
				return n[i-2] + (n[i]-n[i-2])*max(0, t-from)/(to-from)
			}
		}
		return n[len(n)-2]
	}
}

const plotSteps = 40

// Plot returns evenly spaced points of f, or none if f is nil.
func Plot(f Func) (points [][2]float64) {
	for i := 0; f != nil && i <= plotSteps; i++ {
		t := float64(i) / plotSteps
		points = append(points, [2]float64{t, round(f(t))})
	}
	return points
}

func round(n float64) float64 { return math.Round(n*1000) / 1000 }

// named is a customary curve. css is empty if no CSS function equals it.
type named struct {
	name, css string
	f         Func
}

func catalogue() []named {
	all := []named{
		{"linear", "linear", Parse("linear")},
		{"smoothstep", "cubic-bezier(0.333, 0, 0.667, 1)", func(t float64) float64 { return t * t * (3 - 2*t) }},
	}
	power := func(n float64) Func { return func(t float64) float64 { return math.Pow(t, n) } }
	for _, family := range []struct {
		name          string
		in            Func
		cssIn, cssOut string
	}{
		{"Quad", power(2), "cubic-bezier(0.333, 0, 0.667, 0.333)", "cubic-bezier(0.333, 0.667, 0.667, 1)"},
		{"Cubic", power(3), "cubic-bezier(0.333, 0, 0.667, 0)", "cubic-bezier(0.333, 1, 0.667, 1)"},
		{name: "Quart", in: power(4)},
		{name: "Quint", in: power(5)},
		{name: "Sine", in: func(t float64) float64 { return 1 - math.Cos(t*math.Pi/2) }},
		{name: "Expo", in: func(t float64) float64 { return math.Pow(2, 10*t-10) }},
		{name: "Circ", in: func(t float64) float64 { return 1 - math.Sqrt(1-t*t) }},
		{name: "Back", in: func(t float64) float64 { return t * t * (2.70158*t - 1.70158) }},
	} {
		in := family.in
		all = append(all, named{"easeIn" + family.name, family.cssIn, in},
			named{"easeOut" + family.name, family.cssOut, func(t float64) float64 { return 1 - in(1-t) }},
			named{"easeInOut" + family.name, "", func(t float64) float64 {
				if t < 0.5 {
					return in(2*t) / 2
				}
				return 1 - in(2-2*t)/2
			}})
	}
	for _, keyword := range []string{"ease", "ease-in", "ease-out", "ease-in-out"} {
		all = append(all, named{keyword, keyword, Parse(keyword)})
	}
	return all
}
