package explore

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clonegate/clonegate/archive"
)

const (
	minSide, maxSide = 240, 2600
	maxBreakpoints   = 6
	sidewaysPhone    = 320
)

var (
	sizeBound = regexp.MustCompile(`(min|max)-(?:device-)?(width|height):\s*([\d.]+)(px|r?em)`)
	sizeRange = regexp.MustCompile(`(width|height)\s*([<>]=?)\s*([\d.]+)(px|r?em)`)
	// reversedRange is the first half of a range such as (400px <= width < 700px).
	reversedRange = regexp.MustCompile(`([\d.]+)(px|r?em)\s*([<>]=?)\s*(width|height)`)
)

// preferences gives, for a word in a media query, the setting under which its answer changes.
var preferences = [][2]string{
	{"prefers-color-scheme", "prefers-color-scheme: dark"},
	{"prefers-reduced-motion", "prefers-reduced-motion: reduce"},
	{"prefers-contrast", "prefers-contrast: more"},
	{"prefers-reduced-transparency", "prefers-reduced-transparency: reduce"},
	{"forced-colors", "forced-colors: active"},
	{"pointer:", Touch},
	{"hover:", Touch},
	{"resolution", Dense},
	{"pixel-ratio", Dense},
	{"print", Print},
	{"time zone", Elsewhere},
}

// ConditionsFor returns the steps under which a page's media queries get other answers than they do with its own settings:
// a window on either side of each breakpoint, the narrowest first, and each preference that it asks about.
func ConditionsFor(queries []string, own archive.Settings) (sizes, others []archive.Action) {
	// The last size that is below each breakpoint.
	below := map[string][]int{}
	add := func(side, amount, unit string, includesIt bool) {
		px, _ := strconv.ParseFloat(amount, 64)
		if unit != "px" {
			px *= 16
		}
		last := int(math.Ceil(px)) - 1
		if includesIt {
			last = int(px)
		}
		if last >= minSide && last < maxSide && !slices.Contains(below[side], last) {
			below[side] = append(below[side], last)
		}
	}
	all := strings.Join(queries, "\n")
	for _, m := range sizeBound.FindAllStringSubmatch(all, -1) {
		add(m[2], m[3], m[4], m[1] == "max")
	}
	for _, m := range sizeRange.FindAllStringSubmatch(all, -1) {
		add(m[1], m[3], m[4], m[2] == "<=" || m[2] == ">")
	}
	for _, m := range reversedRange.FindAllStringSubmatch(all, -1) {
		add(m[4], m[1], m[2], m[3] == ">=" || m[3] == "<")
	}
	resize := func(width, height int) {
		step := archive.Action{Do: Resize, X: width, Y: height}
		if (width != own.Width || height != own.Height) && !slices.ContainsFunc(sizes, func(a archive.Action) bool { return a.X == width && a.Y == height }) {
			sizes = append(sizes, step)
		}
	}
	for _, last := range spread(below["width"], maxBreakpoints) {
		resize(last, own.Height)
		resize(last+1, own.Height)
	}
	// A rule for low windows is meant for a phone held sideways, where things stop fitting.
	if len(below["height"]) > 0 && slices.Min(below["height"]) > sidewaysPhone {
		resize(own.Width, sidewaysPhone)
	}
	for _, last := range spread(below["height"], 2) {
		resize(own.Width, last)
		resize(own.Width, last+1)
	}
	if strings.Contains(all, "orientation") || strings.Contains(all, "aspect-ratio") {
		resize(own.Height, own.Width)
	}
	for _, preference := range preferences {
		setting := preference[1]
		if own.ColorScheme == "dark" {
			setting = strings.Replace(setting, "dark", "light", 1)
		}
		if own.ReducedMotion == "reduce" {
			setting = strings.Replace(setting, "motion: reduce", "motion: no-preference", 1)
		}
		if strings.Contains(all, preference[0]) && !slices.ContainsFunc(others, func(a archive.Action) bool { return a.Text == setting }) {
			others = append(others, archive.Action{Do: Emulate, Text: setting})
		}
	}
	return sizes, others
}

// spread sorts numbers, and keeps at most limit of them, from all over their range.
func spread(numbers []int, limit int) (kept []int) {
	slices.Sort(numbers)
	if len(numbers) <= limit {
		return numbers
	}
	for i := range limit {
		kept = append(kept, numbers[i*(len(numbers)-1)/(limit-1)])
	}
	return kept
}
