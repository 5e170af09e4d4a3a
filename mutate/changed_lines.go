package mutate

import (
	"context"
	"math"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// lineRange includes both its ends.
type lineRange struct{ first, last int }

// linesChangedSince returns the lines of Go files that are new since HEAD left revision, committed or not, by absolute path.
// A file that was only renamed has none.
func (w *workspace) linesChangedSince(ctx context.Context, revision string) (map[string][]lineRange, error) {
	base, err := w.mergeBase(ctx, revision)
	if err != nil {
		return nil, err
	}
	top, err := w.repository(ctx)
	if err != nil {
		return nil, err
	}
	diff, err := gitIn(ctx, top, "diff", "--unified=0", "--inter-hunk-context=0", "--find-renames", "--text", "--ignore-space-at-eol",
		"--no-prefix", "--no-color", "--no-ext-diff", "--no-textconv", base, "--", "*.go")
	if err != nil {
		return nil, err
	}
	untracked, err := gitIn(ctx, top, "ls-files", "--others", "--exclude-standard", "-z", "--", "*.go")
	changed := map[string][]lineRange{}
	for name, lines := range addedLines(diff) {
		changed[filepath.Join(top, name)] = lines
	}
	for name := range strings.SplitSeq(untracked, "\x00") {
		changed[filepath.Join(top, name)] = []lineRange{{1, math.MaxInt}}
	}
	return changed, err
}

var hunkHeader = regexp.MustCompile(`^@@ \S+ \+(\d+)(?:,(\d+))? @@`)

// addedLines reads a diff that has no context lines and no prefixes.
func addedLines(diff string) map[string][]lineRange {
	added := map[string][]lineRange{}
	name, inHeader := "", false
	for line := range strings.Lines(diff) {
		switch hunk := hunkHeader.FindStringSubmatch(line); {
		case strings.HasPrefix(line, "diff --git "):
			inHeader = true
		case inHeader && strings.HasPrefix(line, "+++ "):
			name, inHeader = strings.TrimRight(line[len("+++ "):], "\t\n"), false
			if unquoted, err := strconv.Unquote(name); err == nil {
				name = unquoted
			}
		case hunk != nil && hunk[2] != "0":
			first, _ := strconv.Atoi(hunk[1])
			count, _ := strconv.Atoi(hunk[2])
			added[name] = append(added[name], lineRange{first, first + max(count, 1) - 1})
		}
	}
	return added
}
