package signals

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

type commentLine struct {
	text   string
	number int
}

func fromComments(file *syntax.File) []Signal {
	var found []Signal
	for comments := file.Comments; len(comments) > 0; {
		n := 1
		for n < len(comments) && continues(comments[n-1], comments[n]) {
			n++
		}
		for _, paragraph := range paragraphs(comments[:n]) {
			if signal, ok := Classify(paragraph.text); ok {
				signal.Line, signal.About = paragraph.number, about(comments[0], comments[n-1])
				found = append(found, signal)
			}
		}
		comments = comments[n:]
	}
	return found
}

// continues reports whether next is a further line of the same run of // comments.
func continues(previous, next *syntax.Node) bool {
	source := next.File.Source
	return source[previous.Start+1] == '/' && source[next.Start+1] == '/' && next.Line() == previous.Line()+1 &&
		len(bytes.TrimSpace(source[previous.End:next.Start])) == 0 && startsLine(previous)
}

func startsLine(n *syntax.Node) bool {
	before := n.File.Source[max(0, n.Start-200):n.Start]
	return len(bytes.Trim(before[bytes.LastIndexByte(before, '\n')+1:], " \t{\ufeff")) == 0
}

// paragraphs splits a comment at blank lines, tags and markers.
func paragraphs(comments []*syntax.Node) []commentLine {
	var found []commentLine
	open := false
	for _, comment := range comments {
		for i, line := range strings.Split(strings.TrimSuffix(comment.Text(), "*/"), "\n") {
			line = strings.TrimSpace(strings.TrimLeft(line, "/*! \t"))
			_, _, marked := markerIn(line)
			if line == "" || marked || line[0] == '@' {
				open = false
			}
			if open && len(found[len(found)-1].text) < 4000 {
				found[len(found)-1].text += " " + line
			} else if line != "" {
				found, open = append(found, commentLine{line, comment.Line() + i}), true
			}
		}
	}
	return found
}

// about returns the code that a comment stands after on its line, or else before.
func about(first, last *syntax.Node) *syntax.Node {
	parent := first.Parent
	if parent.Is("jsx_expression") && len(parent.Children) == 0 {
		parent = parent.Parent
	}
	var before, after *syntax.Node
	for _, sibling := range parent.Children {
		if sibling.End <= first.Start {
			before = sibling
		} else if after == nil && sibling.Start >= last.End && !sibling.Is("jsx_text") {
			after = sibling
		}
	}
	switch {
	case !startsLine(first) && before != nil && before.EndLine() == first.Line():
		return before
	case !startsLine(first) && parent.Is("statement_block") && parent.Line() == first.Line():
		return parent.Parent
	case after != nil:
		return after
	case parent.Is("statement_block"):
		return parent.Parent
	}
	return parent
}

var (
	leadingMarker = regexp.MustCompile(`(?i)^[-\[( ]*(@?)(todo|fixme|hack|xxx|bug)\b(\s*[:(\]!]|\s+-)?\s*(.*)`)
	innerMarker   = regexp.MustCompile(`\b(FIXME)\b|(?:[.;,)-]|//)\s*(TODO)\b|\b(TODO|HACK|XXX|BUG)\s*[:(]`)
	nounBefore    = regexp.MustCompile(`(?i)\b(a|an|the|each|every|new|one|single|this|that|per|of|create|delete|update|get|add)\s+$`)
	nounAfter     = regexp.MustCompile(`(?i)^(s\b|(lists?|items?|apps?|entry|entries)\b( (component|page|view|routes?|api|is|are|has|have|with|for|that)\b|\W*$)|(routes?|router|api|endpoints?|model|schema|controllers?|service|store|component|type|crud|ids?|objects?|table|form|handlers?|is|are|has|was)\b)`)
	taskAfter     = regexp.MustCompile(`(?i)^(add|fix|remove|implement|handle|make|check|validate|use|move|replace|refactor|support|should|need|needs|we|this)\b`)
	codeAfter     = regexp.MustCompile(`^([\w.<>\[\]'"]*[,;{]|Todo\w*|string|.*\);?)$`)
)

// markerIn finds a marker in one line, and returns its word and what follows. The noun "todo" is none.
func markerIn(line string) (word, rest string, found bool) {
	lower := strings.ToLower(line)
	if !slices.ContainsFunc([]string{"todo", "fixme", "hack", "xxx", "bug"}, func(w string) bool { return strings.Contains(lower, w) }) {
		return "", "", false
	}
	if m := leadingMarker.FindStringSubmatch(line); m != nil {
		word, rest = strings.ToUpper(m[2]), m[4]
		shouted, tagged, punctuated := word == m[2], m[1] != "", m[3] != ""
		switch {
		case tagged, word == "FIXME", shouted && punctuated,
			shouted && !nounAfter.MatchString(rest) && !strings.HasPrefix(rest, "_"),
			punctuated && !codeAfter.MatchString(rest) && !nounBefore.MatchString(strings.SplitAfter(rest, " ")[0]+" ") || punctuated && taskAfter.MatchString(rest),
			word == "TODO" && taskAfter.MatchString(rest):
			return word, rest, true
		}
		return "", "", false
	}
	if at := innerMarker.FindStringSubmatchIndex(line); at != nil && !nounBefore.MatchString(line[:at[0]]) {
		word, rest = strings.Trim(line[at[0]:at[1]], ".;,)-/:( \t"), strings.TrimSpace(line[at[1]:])
		return word, rest, word != "TODO" || !nounAfter.MatchString(rest)
	}
	return "", "", false
}

const meant = `intentional(?:ly)?|deliberate(?:ly)?|on purpose|purposely|purposefully|by design|as (?:designed|intended)|` +
	`(?:expected|intended|desired) behaviou?r|(?:is|was) (?:not |never )?intended(?:[.,:;!?]|$)`

var (
	statesIntent = regexp.MustCompile(`(?i)\b(?:` + meant + `)|\b(?:not|isn't) (?:a|an) (?:bug|mistake|typo|accident|oversight)|` +
		`\b(?:do not|don't|never) (?:change|fix|"fix"|remove) (?:this|it|that)\b|\b(?:do not|don't) (?:change|fix)\W*$|\bwon'?t ?fix\b|\bmust (?:stay|remain)\b|` +
		`^intended\s*[:.!-]|(?:^|[.:;!] )(?:please )?(?:do not|don't|never) "?fix\b`)
	lapsed       = regexp.MustCompile(`(?i)\b(?:was|were|used to be) (?:\w+ )?(?:intentional|deliberate|intended|by design|on purpose).*\bbut\b|\bused to be (?:intentional|deliberate|intended|by design)`)
	deniesIntent = regexp.MustCompile(`(?i)(?:\bnot|n't|\bnever|\bno longer) (?:(?:really|actually|be|been|done|the|an?) )*(?:` + meant + `|intended)|(?:\bis|'s|\bwas) unintentional`)
	doubts       = regexp.MustCompile(`(?i)\?(?:\s|$|\))|\b(?:maybe|perhaps|probably|possibly|presumably|apparently|seems?|looks like|unsure|unclear|not sure|no idea|might|may be|i think|i guess|whether|if (?:this|it|that)(?:'s| is| was)|confirm|don't know|tbd)\b`)
	namesBug     = regexp.MustCompile(`(?i)\b(?:is a bug|known bug|(?:this|the) bug|bug:|broken|wrong(?:ly)?|incorrect(?:ly)?|off.by.one)`)
	namesChore   = regexp.MustCompile(`(?i)\b(?:refactor|rename|clean ?up|tidy|typings?|types?|typescript|eslint|warnings?|slow|perf|performance|duplicat\w+|ugly|extract|lint|deprecated|simplify)\b`)
	notBroken    = regexp.MustCompile(`(?i)(?:\bnot|n't|\bno longer|\bif|\bwhen|\bhandle) (?:\w+ ){0,3}(?:broken|wrong|incorrect)`)
	intentHints  = strings.Fields("inten deliberate purpose design behavio not n't never fix must bug")
)

// Classify reads one paragraph of a comment. It says what the author decided only where that is plain:
// a question, a doubt or a task decides nothing.
func Classify(text string) (Signal, bool) {
	text = strings.ReplaceAll(text, "’", "'")
	word, rest, marked := markerIn(text)
	lower := strings.ToLower(text)
	if !marked && !slices.ContainsFunc(intentHints, func(hint string) bool { return strings.Contains(lower, hint) }) {
		return Signal{}, false
	}
	signal := Signal{Kind: Intent, Text: text}
	denied, stated := deniesIntent.MatchString(text), statesIntent.MatchString(text)
	if marked {
		signal.Kind, signal.Rule = Marker, word
	} else if !denied && !stated && !strings.Contains(lower, "known bug") && !strings.Contains(lower, "this is a bug") {
		return Signal{}, false
	}
	callsBug := (word == "FIXME" || word == "BUG") && strings.Trim(rest, ":.! ") != "" && !namesChore.MatchString(rest) ||
		namesBug.MatchString(text) && !notBroken.MatchString(text)
	switch {
	// A marker on a directive is about the compiler, not about behaviour.
	case doubts.MatchString(text), marked && strings.HasPrefix(text, "@ts-"):
	case denied:
		signal.Says = Bug
	case lapsed.MatchString(text):
	case stated && !marked && !strings.Contains(lower, "known bug"):
		signal.Says = Intentional
	case callsBug && !stated:
		signal.Says = Bug
	}
	return signal, true
}
