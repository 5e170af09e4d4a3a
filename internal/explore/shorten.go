package explore

import "slices"

// Shorten removes steps while holds stays true, and returns the rest in their order. holds must be true of steps, and is
// asked at most tries times. If those suffice, no single step of the result can be removed.
//
// It removes halves first, then quarters and so on, since most of a long sequence is usually beside the point.
func Shorten[Step any](steps []Step, tries int, holds func([]Step) bool) []Step {
	for size := max(1, len(steps)/2); len(steps) > 0; {
		removed := false
		// From the end, because a later step may need an earlier one, and never the reverse.
		for end := len(steps); end > 0; end -= size {
			if tries <= 0 {
				return steps
			}
			tries--
			shorter := slices.Concat(steps[:max(0, end-size)], steps[end:])
			if holds(shorter) {
				steps, removed = shorter, true
			}
		}
		if size == 1 && !removed {
			break
		}
		size = max(1, size/2)
	}
	return steps
}
