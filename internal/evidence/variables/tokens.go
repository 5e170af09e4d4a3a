package variables

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Token is a piece of text that looks as if a server could have made it up. Only a second run shows whether it did.
type Token struct {
	// Text has no escapes. Shape is "uuid", Time, "token", hex with a length, or for a number in an address the word before it.
	Text, Shape string
}

// Time is the shape of the tokens that can be equal by chance.
const Time = "time"

const (
	shortestHex, shortestToken = 8, 10
	// shortestBase64 is the least length at which a slash may be part of a token.
	shortestBase64 = 16
)

var (
	startsWithTime = regexp.MustCompile("^" + isoTime)
	anyUUID        = regexp.MustCompile("(?i)" + uuid)
	labelledHex    = regexp.MustCompile(`^((?:[A-Za-z]+[-_])*)([0-9a-f]{8,})((?:[-_][a-z]+)*)$`)
	words          = whole(`[-_]*[A-Za-z][a-z]{1,14}(?:[-_+]+(?:[A-Za-z][a-z]{0,14}|\d{1,4})|[A-Z][a-z]{2,14})*[-_]*`)
	pathLike       = regexp.MustCompile(`^/[a-z\d]+/[^/]|^[^A-Z]*$|[-_]`)
	collection     = whole(`[a-z][a-z_-]*`)
	padding        = regexp.MustCompile(`^(?:=|%3[Dd]){1,2}`)
	unescaper      = strings.NewReplacer("%2B", "+", "%2b", "+", "%2F", "/", "%2f", "/", "%3D", "=", "%3d", "=")
)

// widthAt is the number of bytes of the token's character that text begins with, or 0.
func widthAt(text string) int {
	switch {
	case text == "":
		return 0
	case text[0] == '%' && len(text) >= 3 && text[1] == '2' && strings.IndexByte("BbFf", text[2]) >= 0:
		return 3
	case 'a' <= text[0]|0x20 && text[0]|0x20 <= 'z', '/' <= text[0] && text[0] <= '9', text[0] == '_', text[0] == '-', text[0] == '+':
		return 1
	}
	return 0
}

// Replace puts what name returns in place of each token in text. Where that is "", the token stays.
func Replace(text string, name func(Token) string) string {
	var out strings.Builder
	done := 0
	for start := 0; start < len(text); {
		end := start
		for width := widthAt(text[end:]); width > 0; width = widthAt(text[end:]) {
			end += width
		}
		if end == start {
			start++
			continue
		}
		var named string
		if named, end = replaceRun(text, start, end, name); named != text[start:end] {
			out.WriteString(text[done:start])
			out.WriteString(named)
			done = end
		}
		start = end
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

type namer func(Token) string

func (name namer) or(written, shape string) string {
	if named := name(Token{unescaper.Replace(written), shape}); named != "" {
		return named
	}
	return written
}

// replaceRun takes a run of a token's characters, and returns where it ends, since a time and padding reach further.
func replaceRun(text string, start, end int, name namer) (string, int) {
	run := text[start:end]
	if len(run) < shortestBase64 && !strings.ContainsAny(run, "0123456789") && (len(run) < shortestToken || run == strings.ToLower(run)) {
		return run, end
	}
	if len(run) >= len("2006-01-02") && run[4] == '-' {
		if moment := startsWithTime.FindString(text[start:]); moment != "" {
			return name.or(moment, Time), start + len(moment)
		}
	}
	if pad := padding.FindString(text[end:]); pad != "" && len(run) >= shortestBase64 && widthAt(text[end+len(pad):]) == 0 && !words.MatchString(run) && !strings.ContainsAny(text[max(0, start-1):start], "?&") {
		return name.or(run+pad, "token"), end + len(pad)
	}
	inAddress := start > 0 && strings.IndexByte(".:", text[start-1]) >= 0
	var out strings.Builder
	done := 0
	for _, at := range anyUUID.FindAllStringIndex(run, -1) {
		out.WriteString(replacePath(run[done:at[0]], name) + name.or(run[at[0]:at[1]], "uuid"))
		done = at[1]
	}
	if done > 0 || !strings.Contains(run, "+") && (inAddress || len(run) < shortestBase64 || pathLike.MatchString(run)) {
		return out.String() + replacePath(run[done:], name), end
	}
	return replacePiece(run, name), end
}

func replacePath(path string, name namer) string {
	written := strings.Split(path, "/")
	named := make([]string, len(written))
	for i, segment := range written {
		named[i] = replacePiece(segment, name)
		if i > 0 && len(segment) < shortestHex && isShape[number].MatchString(segment) && collection.MatchString(written[i-1]) {
			if counted := name(Token{written[i-1] + "/" + segment, written[i-1]}); counted != "" {
				named[i] = counted
			}
		}
	}
	return strings.Join(named, "/")
}

func replacePiece(piece string, name namer) string {
	if len(piece) < shortestHex {
		return piece
	}
	if parts := labelledHex.FindStringSubmatch(piece); parts != nil {
		shape := fmt.Sprint("hex", len(parts[2]))
		if isShape[unixTime].MatchString(parts[2]) {
			shape = Time
		}
		return parts[1] + name.or(parts[2], shape) + parts[3]
	}
	if len(piece) < shortestToken || words.MatchString(piece) {
		return piece
	}
	return name.or(piece, "token")
}

// Known is what several runs have shown of a server's tokens. It is the same whichever values they happened to get.
type Known struct {
	// Shapes are those of the tokens that the server makes up.
	Shapes []string `json:"shapes"`
	// Fixed has a hash of each token of those shapes that was in every run, in order.
	Fixed []string `json:"fixed,omitempty"`
}

func (t Token) hash() string { return fmt.Sprintf("%012x", xxhash.Sum64String(t.Text)>>16) }

// Compare finds the tokens that some runs have and others lack.
func Compare(runs ...map[Token]bool) (known Known) {
	isFixed := func(t Token) bool {
		return !slices.ContainsFunc(runs, func(run map[Token]bool) bool { return !run[t] })
	}
	for _, run := range runs {
		for t := range run {
			if !isFixed(t) && !slices.Contains(known.Shapes, t.Shape) {
				known.Shapes = append(known.Shapes, t.Shape)
			}
		}
	}
	for t := range runs[0] {
		if isFixed(t) && slices.Contains(known.Shapes, t.Shape) {
			known.Fixed = append(known.Fixed, t.hash())
		}
	}
	slices.Sort(known.Shapes)
	slices.Sort(known.Fixed)
	return known
}

// MadeUp is true for a token that has a made-up one's shape, and was not in every run.
func (k Known) MadeUp(t Token) bool {
	if !slices.Contains(k.Shapes, t.Shape) {
		return false
	}
	_, fixed := slices.BinarySearch(k.Fixed, t.hash())
	return !fixed
}

// Blank puts its shape in place of each made-up token.
func (k Known) Blank(text string) string {
	return Replace(text, func(t Token) string {
		if k.MadeUp(t) {
			return t.Shape
		}
		return ""
	})
}

// IsZero is true if nothing is made up.
func (k Known) IsZero() bool { return len(k.Shapes) == 0 }

// Names calls the made-up tokens of one run {uuid-1}, {uuid-2} and so on, as it meets them. Two runs then read alike if they repeat their tokens alike.
func Names(madeUp func(Token) bool) func(Token) string {
	names, counts := map[Token]string{}, map[string]int{}
	return func(t Token) string {
		name, met := names[t]
		switch {
		case met || !madeUp(t):
		case t.Shape == Time:
			name = "{time}"
		default:
			counts[t.Shape]++
			name = fmt.Sprintf("{%s-%d}", t.Shape, counts[t.Shape])
		}
		names[t] = name
		return name
	}
}
