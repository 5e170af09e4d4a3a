package patch

// maxTable bounds the memory of a comparison. Past it, all between the first and last difference is one gap.
const maxTable = 4 << 20

// gap is a stretch where a new sequence differs from an old one.
type gap struct{ start, end, oldStart, oldEnd int }

// gaps returns what lies outside a longest common subsequence of two sequences, of lengths n and m.
func gaps(n, m int, same func(i, j int) bool) (found []gap) {
	first := 0
	for first < min(n, m) && same(first, first) {
		first++
	}
	for first < min(n, m) && same(n-1, m-1) {
		n, m = n-1, m-1
	}
	if (n-first)*(m-first) > maxTable {
		return []gap{{first, n, first, m}}
	}
	table := make([]int32, (n-first+1)*(m-first+1))
	common := func(i, j int) *int32 { return &table[(i-first)*(m-first+1)+j-first] }
	for i := n - 1; i >= first; i-- {
		for j := m - 1; j >= first; j-- {
			if *common(i, j) = max(*common(i+1, j), *common(i, j+1)); same(i, j) {
				*common(i, j) = *common(i+1, j+1) + 1
			}
		}
	}
	for i, j := first, first; i < n || j < m; i, j = min(i+1, n), min(j+1, m) {
		start, oldStart := i, j
		for (i < n || j < m) && (i == n || j == m || !same(i, j)) {
			if j == m || i < n && *common(i+1, j) >= *common(i, j+1) {
				i++
			} else {
				j++
			}
		}
		if i > start || j > oldStart {
			found = append(found, gap{start, i, oldStart, j})
		}
	}
	return found
}

// cover returns edits for all the gaps between two sequences. It asks inside for finer edits first.
// Otherwise it widens the gap over its unchanged neighbours until whole can make one edit of it;
// a gap that runs out of neighbours is joined to the next, or to the one before.
func cover[E any](n, m int, same func(i, j int) bool, inside func(gap) ([]E, bool), whole func(gap) (E, bool)) ([]E, bool) {
	all := gaps(n, m, same)
retry:
	for {
		var edits []E
		floor := 0
		for i, g := range all {
			ceiling := n
			if i+1 < len(all) {
				ceiling = all[i+1].start
			}
			if found, ok := inside(g); ok {
				edits, floor = append(edits, found...), g.end
			} else if e, end, ok := widen(g, floor, ceiling, whole); ok {
				edits, floor = append(edits, e), end
			} else if len(all) == 1 {
				return nil, false
			} else {
				i = min(i, len(all)-2)
				all[i].end, all[i].oldEnd = all[i+1].end, all[i+1].oldEnd
				all = append(all[:i+1], all[i+2:]...)
				continue retry
			}
		}
		return edits, true
	}
}

func widen[E any](g gap, floor, ceiling int, whole func(gap) (E, bool)) (edit E, end int, ok bool) {
	for extra := 0; extra <= g.start-floor+ceiling-g.end; extra++ {
		for left := min(extra, g.start-floor); left >= 0 && g.end+extra-left <= ceiling; left-- {
			wider := gap{g.start - left, g.end + extra - left, g.oldStart - left, g.oldEnd + extra - left}
			if wider.start == wider.end {
				continue
			}
			if edit, ok = whole(wider); ok {
				return edit, wider.end, true
			}
		}
	}
	return edit, 0, false
}
