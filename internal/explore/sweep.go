package explore

// Scroller is the window or an element, and how far it can scroll. RangeX is negative where text runs right to left.
type Scroller struct {
	Frame          string
	ID             int
	RangeX, RangeY int
	Width, Height  int
	// Top, Bottom, Start and End are how much of each edge lies behind fixed or sticky elements. Start is where text begins.
	Top, Bottom, Start, End int
}

// maxSmallGrowths is how often a sweep follows a page that has grown by less than half a screen.
// A moving element or a ticker can do that for ever.
const maxSmallGrowths = 2

// Sweep takes one scroller down, and then across, by as much as it shows uncovered. It goes by the offsets
// that it asked for, so that a page which snaps or pulls back cannot keep it going.
type Sweep struct {
	x, y         axis
	last         Scroller
	moved, atEnd bool
	smallGrowths int
}

// axis is a sweep's progress in one direction. Its distances are never negative.
type axis struct {
	at, before int
	// seen is how much of the content had been shown before the last step. It is 0 once that step was checked.
	seen int
}

// advance takes one step, and is false at the end. lead and trail are the covered parts of size.
func (a *axis) advance(left, size, lead, trail int) bool {
	back := a.seen - lead
	a.seen = 0
	// A bar that came with the last step may hide what that step was to show.
	if back > a.before && back < a.at-1 {
		a.at = back
		return true
	}
	if left <= 1 {
		return false
	}
	// A screen that is mostly covered must not make the sweep crawl.
	step := max(size-lead-trail, size/3, 1)
	a.before, a.seen = a.at, a.at+lead+step
	a.at += min(left, step)
	return true
}

// Next returns Scroll and an offset, or Wait for a rest at the end in which the page may grow, or "" when the sweep is over.
func (s *Sweep) Next(now Scroller) (do string, x, y int) {
	s.last = now
	down, across := now.RangeY-s.y.at, abs(now.RangeX)-s.x.at
	if s.atEnd && down*2 < now.Height && across*2 < now.Width {
		if s.smallGrowths++; s.smallGrowths > maxSmallGrowths {
			down, across = 0, 0
		}
	}
	switch {
	case s.y.advance(down, now.Height, now.Top, now.Bottom), s.x.advance(across, now.Width, now.Start, now.End):
	case s.moved && !s.atEnd:
		s.atEnd = true
		return Wait, 0, 0
	default:
		return "", 0, 0
	}
	s.moved, s.atEnd = true, false
	if now.RangeX < 0 {
		return Scroll, -s.x.at, s.y.at
	}
	return Scroll, s.x.at, s.y.at
}

// Distance returns how far the sweep has come, and how far it could go when it last looked.
func (s *Sweep) Distance() (covered, total int) {
	along := func(offset, limit int) int {
		if abs(limit)-abs(offset) <= 1 {
			return abs(limit)
		}
		return abs(offset)
	}
	return along(s.x.at, s.last.RangeX) + along(s.y.at, s.last.RangeY), abs(s.last.RangeX) + s.last.RangeY
}

func abs(n int) int { return max(n, -n) }
