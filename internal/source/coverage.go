package source

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strings"
)

// Range is a stretch of a script, in V8's offsets, and how often it ran. A later range overrides the part of an earlier one that it lies in.
type Range struct{ Start, End, Count int }

// Run is what ran of one script since the browser was last asked.
type Run struct {
	// ID tells the script from others at the same address.
	ID, Address string
	Ranges      []Range
}

// Coverage counts how often each token ran. The zero value is empty.
type Coverage struct {
	counts map[uint64]*counted
	byID   map[string]*script
}

type counted struct {
	*script
	counts []int
}

// Add counts runs, whose files find gives by address. It returns a number for each block of the app's own
// that has now run a new number of times: once, twice, three times, up to seven, or more.
// bounds are those of them that have run for the first time, and that a comparison of size guards.
func (c *Coverage) Add(runs []Run, find func(address string) *File) (blocks, bounds []uint64) {
	for _, run := range runs {
		s := c.locate(run, find)
		if s == nil {
			continue
		}
		total, added := c.countsOf(s), make([]int, len(s.offsets))
		for _, r := range run.Ranges {
			for i := sort.SearchInts(s.offsets, r.Start); i < len(added) && s.offsets[i] < r.End; i++ {
				added[i] = r.Count
			}
		}
		for i, count := range added {
			if count == 0 {
				continue
			}
			before := bucket(total[i])
			total[i] += count
			if now := bucket(total[i]); now != before && s.startsBlock(i) && s.file.isOwn(s.first+i) {
				blocks = append(blocks, s.key+uint64(i*8+now))
				if before == 0 && s.followsBound(i) {
					bounds = append(bounds, blocks[len(blocks)-1])
				}
			}
		}
	}
	return blocks, bounds
}

func bucket(count int) int {
	if count >= 8 {
		return 5
	}
	return min(count, 4)
}

func (s *script) startsBlock(i int) bool {
	if i == 0 {
		return true
	}
	switch s.file.textOf(s.first + i - 1) {
	case "{", "}", ";", ")", "?", ":", "&&", "||", "??", "=>", "else":
		return true
	}
	return false
}

// followsBound looks back over a condition for a comparison that is not a loop's.
func (s *script) followsBound(i int) bool {
	const reach = 8
	for k := i - 1; k >= max(0, i-reach); k-- {
		switch s.file.textOf(s.first + k) {
		case ";", "}":
			return false
		case "<", "<=", ">", ">=":
			return true
		}
	}
	return false
}

// locate tells the scripts of one document apart by their length, which the first range of a script's first run gives.
func (c *Coverage) locate(run Run, find func(string) *File) *script {
	if s, known := c.byID[run.ID]; known || len(run.Ranges) == 0 {
		return s
	}
	if c.byID == nil {
		c.byID = map[string]*script{}
	}
	c.byID[run.ID] = nil
	file := find(run.Address)
	if file == nil || !file.isOwnFile() {
		return nil
	}
	file.Tokens()
	for _, s := range file.scripts {
		if file.Language == Script || s.length == run.Ranges[0].End && (c.byID[run.ID] == nil || c.counts[c.byID[run.ID].key] != nil) {
			c.byID[run.ID] = s
		}
	}
	return c.byID[run.ID]
}

func (c *Coverage) countsOf(s *script) []int {
	if c.counts == nil {
		c.counts = map[uint64]*counted{}
	}
	if c.counts[s.key] == nil {
		c.counts[s.key] = &counted{s, make([]int, len(s.offsets))}
	}
	return c.counts[s.key].counts
}

// Only returns the coverage of some runs that have been added.
func (c *Coverage) Only(runs []Run) *Coverage {
	part := &Coverage{byID: c.byID}
	part.Add(runs, func(string) *File { return nil })
	return part
}

// Merge adds what ran in another journey.
func (c *Coverage) Merge(other *Coverage) {
	for _, theirs := range other.counts {
		total := c.countsOf(theirs.script)
		for i, count := range theirs.counts {
			total[i] += count
		}
	}
}

// Ran is true for a token of a script that ran, and for one of markup or style, which need not run.
func (c *Coverage) Ran(file *File, token int) bool {
	file.Tokens()
	for _, s := range file.scripts {
		if token >= s.first && token < s.first+len(s.offsets) {
			return c.counts[s.key] != nil && c.counts[s.key].counts[token-s.first] > 0
		}
	}
	return true
}

// Unrun is a stretch of the app's own script that never ran.
type Unrun struct {
	Place
	// EndLine is its last line, and Tokens its size.
	EndLine int `json:"endLine"`
	Tokens  int `json:"tokens"`
}

// stretch is a run of a file's tokens.
type stretch struct {
	file        *File
	first, last int
}

func (s stretch) describe() Unrun {
	place := s.file.placeOf(s.first)
	return Unrun{place, max(place.Line, s.file.placeOf(s.last).Line), s.last - s.first + 1}
}

// unrun counts the app's own tokens in a script, and lists the stretches of them that did not run.
func (s *counted) unrun() (own int, stretches []stretch) {
	open := false
	for i, count := range s.counts {
		token := s.first + i
		isOwn := s.file.isOwn(token)
		switch {
		case !isOwn || count > 0:
		case open && s.file.originOf(token).Source == s.file.originOf(token-1).Source:
			stretches[len(stretches)-1].last = token
		default:
			stretches = append(stretches, stretch{s.file, token, token})
		}
		if isOwn {
			own++
		}
		open = isOwn && count == 0
	}
	return own, stretches
}

// Measure counts the tokens of the app's own script, and those of them that ran. It lists at most limit of the largest stretches that did not.
func (c *Coverage) Measure(limit int) (ran, all int, largest []Unrun) {
	var unrun []stretch
	for _, key := range slices.Sorted(maps.Keys(c.counts)) {
		own, stretches := c.counts[key].unrun()
		all, unrun = all+own, append(unrun, stretches...)
	}
	ran = all
	for _, s := range unrun {
		ran -= s.last - s.first + 1
	}
	slices.SortStableFunc(unrun, func(a, b stretch) int {
		return cmp.Or(b.last-b.first-(a.last-a.first), strings.Compare(a.file.Address, b.file.Address))
	})
	for _, s := range unrun[:min(limit, len(unrun))] {
		largest = append(largest, s.describe())
	}
	return ran, all, largest
}
