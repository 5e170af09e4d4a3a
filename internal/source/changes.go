package source

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/clonegate/clonegate/internal/source/sourcemap"
)

// Change is one place where a build differs from the one before it. Comments and white space are none.
type Change struct {
	Place
	// Context holds the lines around it, the first of which is FirstLine.
	Context   []string
	FirstLine int
	// From and To are the code there in the old build and in the new.
	From, To string
	// Served is the new build's file that holds it, and Tokens are its tokens there.
	Served *File
	Tokens []int
	// Own is false for a change in a library.
	Own bool
	// Undo takes the change out of Served. It is empty where the builds are too unlike for that.
	Undo []Edit
}

// IsScript is true for a change in a script, which has an effect only if it runs.
func (c Change) IsScript() bool {
	return len(c.Tokens) > 0 && c.Served.tokens[c.Tokens[0]].Language == Script
}

// Edit replaces a range of a file's bytes.
type Edit struct {
	Start, End int
	Text       string
}

// Apply makes edits that do not overlap.
func Apply(content string, edits []Edit) string {
	for _, edit := range slices.SortedFunc(slices.Values(edits), func(a, b Edit) int { return b.Start - a.Start }) {
		content = content[:edit.Start] + edit.Text + content[edit.End:]
	}
	return content
}

// maxHunks is the most differences between two files in which one can still be undone by itself.
const maxHunks = 200

// Changes compares the files of two builds. Where both have the original sources in their maps, it compares those.
func Changes(before, after []*File) (changes []Change) {
	originals := map[string]string{}
	for _, file := range before {
		for _, original := range file.originals() {
			originals[originalName(original, file.Address)] = *original.Content
		}
	}
	for _, file := range after {
		var served []Change
		if old := counterpart(file, before, after); old != nil {
			served = changesIn(old, file)
		}
		written, known := file.writtenChanges(originals, served)
		if known {
			served = slices.DeleteFunc(served, func(c Change) bool { return c.Own || len(served) > maxHunks })
		}
		changes = slices.Concat(changes, written, served)
	}
	return changes
}

func (f *File) originals() (own []*sourcemap.Source) {
	if f.Map != nil {
		for _, original := range f.Map.Sources {
			if original.Content != nil && isOwnSource(original) {
				own = append(own, original)
			}
		}
	}
	return own
}

var contentHash = regexp.MustCompile(`[-._][\w-]{6,}(\.\w+)$|\?.*$`)

// counterpart finds a file in the other build: at its address, at one with another hash, or as the only one of its kind that has no partner.
func counterpart(file *File, others, own []*File) *File {
	for _, name := range []func(*File) string{
		func(f *File) string { return f.Address },
		func(f *File) string {
			return contentHash.ReplaceAllString(contentHash.ReplaceAllString(f.Address, "$1"), "$1")
		},
		func(*File) string { return "" },
	} {
		matches := func(files, taken []*File) []*File {
			return slices.DeleteFunc(slices.Clone(files), func(f *File) bool {
				isTaken := f.Address != file.Address && slices.ContainsFunc(taken, func(t *File) bool { return t.Address == f.Address })
				return f.Language != file.Language || name(f) != name(file) || isTaken
			})
		}
		found := matches(others, own)
		if at := slices.Index(matches(own, others), file); len(found) > 0 && at >= 0 {
			return found[min(at, len(found)-1)]
		}
	}
	return nil
}

// hunk is a run of tokens in each of two files.
type hunk struct{ oldFrom, oldTo, from, to int }

func changesIn(old, file *File) (changes []Change) {
	if old.Content == file.Content {
		return nil
	}
	hunks := diff(old, file, false)
	// A minifier hands out its short names anew after any change.
	if len(hunks) > maxHunks {
		hunks = diff(old, file, true)
	}
	for _, h := range hunks {
		oldStart, oldEnd := old.span(h.oldFrom, h.oldTo)
		start, end := file.span(h.from, h.to)
		c := Change{Served: file, From: strings.TrimSpace(old.Content[oldStart:oldEnd]), To: strings.TrimSpace(file.Content[start:end])}
		// Code that was taken out lay between two tokens.
		for token := min(h.from, max(h.to-1, 0)); token < min(max(h.to, h.from+1), len(file.tokens)); token++ {
			c.Tokens, c.Own = append(c.Tokens, token), c.Own || file.isOwn(token)
		}
		if len(hunks) <= maxHunks {
			c.Place, c.Undo = file.placeOf(h.from), []Edit{{start, end, old.Content[oldStart:oldEnd]}}
			c.Context, c.FirstLine = file.linesAround(h.from)
			changes = appendOnLine(changes, c)
		} else if len(changes) <= maxHunks {
			c.Place = file.placeOf(h.from)
			changes = append(changes, c)
		}
	}
	return changes
}

// nearby is how many tokens apart two differences on one line are still one change.
const nearby = 12

func appendOnLine(changes []Change, c Change) []Change {
	if len(changes) == 0 || len(c.Tokens) == 0 {
		return append(changes, c)
	}
	last := &changes[len(changes)-1]
	if last.File != c.File || last.Line != c.Line || len(last.Tokens) == 0 || c.Tokens[0]-last.Tokens[len(last.Tokens)-1] > nearby || c.Served.tokens[c.Tokens[0]].Language != Script {
		return append(changes, c)
	}
	last.From, last.To = last.From+" … "+c.From, last.To+" … "+c.To
	last.Tokens, last.Undo = append(last.Tokens, c.Tokens...), append(last.Undo, c.Undo...)
	return changes
}

// span gives the bytes between the tokens on either side of a run, with their white space.
func (f *File) span(from, to int) (start, end int) {
	end = len(f.Content)
	if from > 0 {
		start = f.tokens[from-1].End
	}
	if to < len(f.tokens) {
		end = f.tokens[to].Start
	}
	return start, end
}

func diff(old, file *File, ignoreShortNames bool) (hunks []hunk) {
	codes := map[string]rune{}
	encode := func(f *File) []rune {
		runes := make([]rune, len(f.Tokens()))
		for i, token := range f.tokens {
			text := f.textOf(i)
			if ignoreShortNames && token.kind == word && token.Language == Script && len(text) <= 2 {
				text = ""
			}
			if codes[text] == 0 {
				// The library turns runes into text, which surrogates would not survive.
				codes[text] = rune(0x10000 + len(codes)%0x100000)
			}
			runes[i] = codes[text]
		}
		return runes
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 2 * time.Second
	at, open := hunk{}, false
	for _, d := range differ.DiffMainRunes(encode(old), encode(file), false) {
		n := len(d.Text) / 4
		at.oldFrom, at.from = at.oldTo, at.to
		if d.Type != diffmatchpatch.DiffInsert {
			at.oldTo += n
		}
		if d.Type != diffmatchpatch.DiffDelete {
			at.to += n
		}
		switch {
		case d.Type == diffmatchpatch.DiffEqual:
		case open:
			hunks[len(hunks)-1].oldTo, hunks[len(hunks)-1].to = at.oldTo, at.to
		default:
			hunks = append(hunks, at)
		}
		open = d.Type != diffmatchpatch.DiffEqual
	}
	return hunks
}

// writtenChanges compares a file's original sources with the old build's, if that has any of them. served are the changes in the file itself.
func (f *File) writtenChanges(old map[string]string, served []Change) (changes []Change, known bool) {
	for _, original := range f.originals() {
		name := originalName(original, f.Address)
		before, had := old[name]
		known = known || had
		if !had || before == *original.Content {
			continue
		}
		language := cmp.Or(languageOfExtension[path.Ext(name)], Markup)
		written := NewFile("/"+name, language, *original.Content, nil)
		for _, c := range changesIn(NewFile("/"+name, language, before, nil), written) {
			last := c.Line
			if len(c.Tokens) > 0 {
				last = written.placeOf(c.Tokens[len(c.Tokens)-1]).Line
			}
			c.Served, c.Tokens, c.Undo, c.Own = f, f.tokensFrom(original, c.Line-1, last-1), nil, true
			for _, s := range served {
				if slices.ContainsFunc(s.Tokens, func(token int) bool { return slices.Contains(c.Tokens, token) }) {
					c.Undo = append(c.Undo, s.Undo...)
				}
			}
			if len(c.Undo) == 0 {
				c.Undo = f.replaceOnly(c.Tokens, c.To, c.From)
			}
			changes = append(changes, c)
		}
	}
	return changes, known
}

// replaceOnly undoes a change of one token where the builds are too unlike to compare, if just one of some tokens can be it.
func (f *File) replaceOnly(tokens []int, text, with string) []Edit {
	tokens = slices.DeleteFunc(slices.Clone(tokens), func(token int) bool { return f.textOf(token) != text })
	if len(tokens) != 1 || with == "" {
		return nil
	}
	return []Edit{{f.tokens[tokens[0]].Start, f.tokens[tokens[0]].End, with}}
}

var languageOfExtension = map[string]Language{
	".js": Script, ".mjs": Script, ".cjs": Script, ".jsx": Script, ".ts": Script, ".tsx": Script, ".css": Style, ".scss": Style, ".less": Style,
}

// tokensFrom returns the tokens that were compiled from some lines of an original or, failing any, from the nearest lines before them.
func (f *File) tokensFrom(original *sourcemap.Source, first, last int) (tokens []int) {
	const reach = 5
	for from := first; len(tokens) == 0 && from >= first-reach; from-- {
		for token := range f.Tokens() {
			if origin := f.originOf(token); origin.Source == original && origin.Line >= from && origin.Line <= last {
				tokens = append(tokens, token)
			}
		}
	}
	return tokens
}
