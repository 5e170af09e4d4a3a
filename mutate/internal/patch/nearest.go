package patch

import "strings"

const maxCandidates = 5

// nearest keeps the candidate most like some wanted text, by the pairs of adjacent characters they share.
type nearest struct {
	pairs map[string]int
	size  int
	score float64
	found []Candidate
}

func newNearest(wanted string) *nearest {
	pairs, size := characterPairs(wanted)
	return &nearest{pairs: pairs, size: size, score: -1}
}

func (n *nearest) consider(candidate Candidate, bonus float64) {
	pairs, size := characterPairs(candidate.Text)
	shared := 0
	for pair, count := range pairs {
		shared += min(count, n.pairs[pair])
	}
	if score := 2*float64(shared)/float64(size+n.size) + bonus; score > n.score {
		n.score, n.found = score, []Candidate{candidate}
	}
}

func characterPairs(text string) (pairs map[string]int, size int) {
	text = " " + strings.Join(strings.Fields(text), "") + " "
	pairs = map[string]int{}
	for i := range len(text) - 1 {
		pairs[text[i:i+2]]++
	}
	return pairs, len(text) - 1
}
