package plan

// Scroller is the window or an element, and how far it can scroll. RangeX is negative where text runs right to left.
type Scroller struct {
	ID             int
	X, Y           int
	RangeX, RangeY int
	Width, Height  int
}

// NextOffset returns the next stop of a sweep: down a screen at a time, then across. It is false at the end.
func (s Scroller) NextOffset() (x, y int, ok bool) {
	switch {
	case s.Y < s.RangeY-1:
		return s.X, min(s.Y+max(s.Height, 1), s.RangeY), true
	case s.X < s.RangeX-1:
		return min(s.X+max(s.Width, 1), s.RangeX), s.Y, true
	case s.RangeX < 0 && s.X > s.RangeX+1:
		return max(s.X-max(s.Width, 1), s.RangeX), s.Y, true
	}
	return s.X, s.Y, false
}

// Distance returns how far the sweep has come, and how far it can go in all.
func (s Scroller) Distance() (covered, total int) {
	abs := func(n int) int { return max(n, -n) }
	total = abs(s.RangeX) + s.RangeY
	if _, _, more := s.NextOffset(); !more {
		return total, total
	}
	return min(abs(s.X)+s.Y, total), total
}
