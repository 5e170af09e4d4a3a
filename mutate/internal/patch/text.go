package patch

import (
	"fmt"
	"strings"
)

// matchText finds p exactly, except that line endings follow the file's.
func matchText(source string, p Patch) (Edit, error) {
	find, replace := p.Find, p.Replace
	if find == replace {
		return Edit{}, &Mismatch{Reason: "replace is the same text as find, so the patch changes nothing"}
	}
	if !strings.Contains(source, find) && strings.Contains(source, "\r\n") {
		find, replace = strings.ReplaceAll(find, "\n", "\r\n"), strings.ReplaceAll(replace, "\n", "\r\n")
	}
	starts := occurrences(source, find)
	switch len(starts) {
	case 0:
		return Edit{}, &Mismatch{Reason: "find is not in " + p.File, Candidates: nearestLines(source, p.Find)}
	case 1:
		return Edit{Span{starts[0], starts[0] + len(find)}, replace}, nil
	}
	mismatch := &Mismatch{Reason: fmt.Sprintf("find matches more than once in %s; include more of the text around it", p.File)}
	lines := strings.Split(source, "\n")
	for _, start := range starts {
		line := lineAt(source, start)
		mismatch.Candidates = append(mismatch.Candidates, Candidate{Line: line, Text: strings.TrimSpace(lines[line-1])})
	}
	return Edit{}, mismatch
}

// occurrences returns the first few places where find starts, overlapping ones too.
func occurrences(source, find string) (starts []int) {
	for from := 0; len(starts) < maxCandidates && from <= len(source); {
		index := strings.Index(source[from:], find)
		if index < 0 {
			break
		}
		starts = append(starts, from+index)
		from += index + 1
	}
	return starts
}

func nearestLines(source, find string) []Candidate {
	lines := strings.Split(strings.ReplaceAll(source, "\r\n", "\n"), "\n")
	height := strings.Count(strings.TrimSpace(find), "\n") + 1
	best := newNearest(find)
	for i := range lines {
		best.consider(Candidate{Line: i + 1, Text: strings.Join(lines[i:min(i+height, len(lines))], "\n")}, 0)
	}
	return best.found
}
