package variables

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	isoTime  = `\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)?`
	httpTime = `[A-Z][a-z]{2}, \d\d [A-Z][a-z]{2} \d{4} \d\d:\d\d:\d\d GMT`
	unixTime = `[12]\d{9}(?:\d{3})?`
	uuid     = `[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`
	jwt      = `eyJ[\w-]+\.[\w-]+\.[\w-]*`
	number   = `\d+`
	// tokenCharacter is one of base64, in either alphabet and escaped or not.
	tokenCharacter = `(?:[\w+/-]|%[0-9A-Fa-f]{2})`
	// longestCounted keeps a length within what a regular expression can count.
	longestCounted = 900
)

func whole(shape string) *regexp.Regexp { return regexp.MustCompile("^(?:" + shape + ")$") }

var (
	knownShapes = []string{isoTime, httpTime, unixTime, uuid, jwt, number}
	isShape     = map[string]*regexp.Regexp{}
	anyTime     = whole(isoTime + "|" + httpTime + "|" + unixTime)
	hex         = whole(`[0-9a-f]{8,}`)
	token       = whole(tokenCharacter + "{6,}")
	word        = whole(`[A-Z]?[a-z]*(?:[-_+/][A-Z]?[a-z]+)*|[A-Z]{1,7}`)
	escape      = regexp.MustCompile(`%[0-9A-Fa-f]{2}`)
	label       = regexp.MustCompile(`^(?:[A-Za-z]{2,}[-_])+`)

	// A slash parts an address, but is a character of base64. So there are two ways to cut a value.
	atSlashes   = regexp.MustCompile(isoTime + "|" + httpTime + "|" + jwt + `|[\w+%-]+|[^\w+%-]+`)
	overSlashes = regexp.MustCompile(isoTime + "|" + httpTime + "|" + jwt + `|[\w+%/-]+|[^\w+%/-]+`)
)

func init() {
	for _, shape := range knownShapes {
		isShape[shape] = whole(shape)
	}
}

// column is one piece of a value, as each run had it.
type column []string

func (c column) isFixed() bool {
	return !slices.ContainsFunc(c, func(piece string) bool { return piece != c[0] })
}

func (c column) all(pattern *regexp.Regexp) bool {
	return !slices.ContainsFunc(c, func(piece string) bool { return !pattern.MatchString(piece) })
}

func (c column) lengths() (least, most int) {
	var lengths []int
	for _, piece := range c {
		lengths = append(lengths, len(escape.ReplaceAllString(piece, "%")))
	}
	return slices.Min(lengths), slices.Max(lengths)
}

// shape returns "" for pieces that are not made up, such as two words.
func (c column) shape() string {
	for _, shape := range knownShapes {
		if c.all(isShape[shape]) {
			return shape
		}
	}
	least, most := c.lengths()
	switch {
	case !c.all(token) || c.all(word) && (least != most || least < 16):
		return ""
	case most > longestCounted:
		return tokenCharacter + "+"
	case c.all(hex) && least == most:
		return fmt.Sprintf("[0-9a-f]{%d}", least)
	}
	// A random number that is written in base 36 is now and then a little shorter or longer.
	return fmt.Sprintf("%s{%d,%d}", tokenCharacter, least-3, most+3)
}

// align cuts samples into columns, each of them fixed or made up. It returns nil if they cannot be.
func align(samples column) []column {
	if samples.isFixed() {
		return []column{samples}
	}
	parted, joined := cut(samples, atSlashes), cut(samples, overSlashes)
	// Pieces of base64 between its slashes have lengths of their own in each run.
	ragged := slices.ContainsFunc(parted, func(c column) bool {
		least, most := c.lengths()
		return least != most && strings.HasPrefix(c.shape(), tokenCharacter)
	})
	steadyLength := !slices.ContainsFunc(joined, func(c column) bool {
		least, most := c.lengths()
		return least != most && strings.Contains(strings.Join(c, ""), "/")
	})
	if joined != nil && steadyLength && (parted == nil || ragged) {
		return joined
	}
	return parted
}

func cut(samples column, pieces *regexp.Regexp) []column {
	var columns []column
	for run, sample := range samples {
		found := pieces.FindAllString(sample, -1)
		if run == 0 {
			columns = make([]column, len(found))
		}
		if len(found) != len(columns) {
			return nil
		}
		for i, piece := range found {
			columns[i] = append(columns[i], piece)
		}
	}
	var aligned []column
	for _, c := range columns {
		if c.isFixed() {
			aligned = append(aligned, c)
			continue
		}
		fixed, rest := c.withoutLabel()
		// A path is not one token, or any other path of its length would fit.
		if rest.shape() == "" || rest.all(path) {
			return nil
		}
		aligned = append(aligned, fixed, rest)
	}
	return slices.DeleteFunc(aligned, func(c column) bool { return c == nil })
}

var path = regexp.MustCompile(`^/[a-z]{2,}/`)

// withoutLabel parts the word before an id, as in order_17, from the id.
func (c column) withoutLabel() (fixed, rest column) {
	prefix := label.FindString(c[0])
	for prefix != "" && slices.ContainsFunc(c, func(piece string) bool { return !strings.HasPrefix(piece, prefix) }) {
		prefix = label.FindString(prefix[:len(prefix)-1])
	}
	if prefix == "" {
		return nil, c
	}
	for _, piece := range c {
		fixed, rest = append(fixed, prefix), append(rest, piece[len(prefix):])
	}
	return fixed, rest
}
