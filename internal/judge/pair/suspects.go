package pair

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/judge"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/source"
)

const (
	// maxUndone is how many changes are undone, each by itself, to find the one behind a cause.
	maxUndone = 6
	// fewChanges is the most changes among which one is suspected for no better reason than that it ran.
	fewChanges = 8
)

// suspect is a change that may be behind a difference.
type suspect struct {
	source.Change
	score int
	// standsOut is true if no other change fits as well.
	standsOut, proven bool
}

func (s suspect) patch() pass.Patch { return pass.Patch{s.Served: s.Undo} }

func (s suspect) source(t *Trial) *judge.Source {
	hide := func(code string) string { return t.Live[0].Secrets.Replace(t.Replay[0].Secrets.Replace(code)) }
	found := &judge.Source{Place: s.Place, Proven: s.proven, From: hide(clip(s.From)), To: hide(clip(s.To)), FirstLine: s.FirstLine}
	found.Excerpt = hide(found.Excerpt)
	for _, line := range s.Context {
		found.Context = append(found.Context, hide(line))
	}
	return found
}

// clip leaves out code that is too long to show, since half a secret would not be recognised.
func clip(code string) string {
	if len(code) > 200 {
		return "…"
	}
	return code
}

// changes lists where the files that the copy was served differ from the reference's, by more than made-up values, and have not been undone.
func (in *investigation) changes(t *Trial) []source.Change {
	return slices.DeleteFunc(source.Changes(t.Live[0].Files, t.Replay[0].Files), func(c source.Change) bool {
		isMadeUp := c.From != c.To && t.Variables.Blank(c.From) == t.Variables.Blank(c.To)
		return isMadeUp || namesFile(c.From, t.Live[0]) && namesFile(c.To, t.Replay[0]) || len(c.Undo) > 0 && slices.Contains(in.undone[c.Served], c.Undo[0])
	})
}

// namesFile is true of markup's link to a bundle, whose name changes with its content. The change inside is the one that counts.
func namesFile(code string, served *pass.Result) bool {
	name := strings.Trim(code, `"'`)
	return hashedName.MatchString(name) && slices.ContainsFunc(served.Files, func(f *source.File) bool {
		return f.Language != source.Markup && path.Base(f.Address) == path.Base(name)
	})
}

// HasOneChange is true if all that a journey was served is the same on both sides, but for one place in the code.
func (p *Pair) HasOneChange(t *Trial) bool {
	return len((&investigation{Pair: p}).changes(t)) == 1 && !pass.OtherResponsesDiffer(t.Live[0], t.Replay[0])
}

var hashedName = regexp.MustCompile(`^\S*[-.][\w-]{8,}\.(js|css)$`)

var wordOrNumber = regexp.MustCompile(`[\pL\pN][\pL\pN.#-]*`)

// suspects ranks the changes that a journey used by how well they fit a difference.
func (in *investigation) suspects(t *Trial, lead judge.Field) (all []suspect) {
	changes, served := in.changes(t), t.Replay[0]
	for _, c := range changes {
		if c.Served.Language == source.Data && len(changes) > 1 {
			continue
		}
		s := suspect{Change: c}
		ran := func(coverage *source.Coverage) bool {
			// The change may be what keeps its own block from running.
			return coverage == nil || len(c.Tokens) == 0 || coverage.Ran(c.Served, max(0, c.Tokens[0]-1)) || slices.ContainsFunc(c.Tokens, func(token int) bool { return coverage.Ran(c.Served, token) })
		}
		if !ran(served.Coverage) && len(changes) > 1 {
			continue
		}
		for points, fits := range map[int]bool{
			1: c.IsScript() && ran(served.CoverageAt(len(served.Checkpoints)-1)),
			2: shareWord(c.From, lead.Live),
			3: shareWord(c.To, lead.Replay),
			4: lead.Property != "" && strings.Contains(c.Excerpt, strings.Split(lead.Property, "-")[0]),
			8: c.Own,
		} {
			if fits {
				s.score += points
			}
		}
		all = append(all, s)
	}
	slices.SortStableFunc(all, func(a, b suspect) int { return b.score - a.score })
	if len(all) > 0 {
		all[0].standsOut = len(all) == 1 || all[0].score > all[1].score
	}
	if len(all) > fewChanges && all[0].score <= all[fewChanges].score {
		return nil
	}
	return all
}

func shareWord(code, value string) bool {
	words := wordOrNumber.FindAllString(value, 50)
	return slices.ContainsFunc(wordOrNumber.FindAllString(code, 50), func(word string) bool { return slices.Contains(words, word) })
}

// prove serves the copy with each suspect undone in turn. It returns the first with which the difference goes away, or nil.
func (in *investigation) prove(ctx context.Context, t *Trial, lead judge.Field, suspects []suspect) *suspect {
	suspects = slices.DeleteFunc(slices.Clone(suspects), func(s suspect) bool { return len(s.Undo) == 0 })
	for _, s := range suspects[:min(maxUndone, len(suspects))] {
		try := *t
		try.Live, try.Replay, try.Controls = t.Live[:1], nil, nil
		if in.Judge(ctx, &try, 1, in.patched(s.patch())) != nil || shows(try.Report, lead) {
			continue
		}
		// An undoing that breaks the page hides the difference behind others.
		if len(try.Report.Residual) < len(t.Report.Residual) && !slices.ContainsFunc(try.Report.Residual, func(f judge.Field) bool { return f.Kind == judge.Console && !shows(t.Report, f) }) {
			s.proven = true
			return &s
		}
	}
	return nil
}
