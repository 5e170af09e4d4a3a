package explore

// Scroller is the window or an element, and how far it can scroll. RangeX is negative where text runs right to left.
type Scroller struct {
	Frame          string
	ID             int
	RangeX, RangeY int
	Width, Height  int
}

// maxSmallGrowths is how often a sweep follows a page that has grown by less than half a screen.
// A moving element or a ticker can do that for ever.
const maxSmallGrowths = 2

// Sweep takes one scroller down a screen at a time, and then across. It goes by the offsets
// that it asked for, so that a page which snaps or pulls back cannot keep it going.
type Sweep struct {
	x, y         int
	last         Scroller
	moved, atEnd bool
	smallGrowths int
}

// Next returns Scroll and an offset, or Wait for a rest at the end in which the page may grow, or "" when the sweep is over.
func (s *Sweep) Next(now Scroller) (do string, x, y int) {
	s.last = now
	down, across := now.RangeY-s.y, abs(now.RangeX)-abs(s.x)
	if s.atEnd && down*2 < now.Height && across*2 < now.Width {
		if s.smallGrowths++; s.smallGrowths > maxSmallGrowths {
			down, across = 0, 0
		}
	}
	switch {
	case down > 1:
		s.y += min(down, max(now.Height, 1))
	case across > 1:
		s.x += min(across, max(now.Width, 1)) * now.RangeX / abs(now.RangeX)
	case s.moved && !s.atEnd:
		s.atEnd = true
		return Wait, 0, 0
	default:
		return "", 0, 0
	}
	s.moved, s.atEnd = true, false
	return Scroll, s.x, s.y
}

// Distance returns how far the sweep has come, and how far it could go when it last looked.
func (s *Sweep) Distance() (covered, total int) {
	along := func(offset, limit int) int {
		if abs(limit)-abs(offset) <= 1 {
			return abs(limit)
		}
		return abs(offset)
	}
	return along(s.x, s.last.RangeX) + along(s.y, s.last.RangeY), abs(s.last.RangeX) + s.last.RangeY
}

func abs(n int) int { return max(n, -n) }
