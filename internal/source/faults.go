package source

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Fault is a change of one token in the app's own script or style.
type Fault struct {
	Served   *File
	Token    int
	From, To string
}

// Place is where the token was written.
func (f Fault) Place() Place { return f.Served.placeOf(f.Token) }

// Edit puts the fault into its file.
func (f Fault) Edit() Edit {
	return Edit{f.Served.tokens[f.Token].Start, f.Served.tokens[f.Token].End, f.To}
}

// IsReached is true if the fault's token ran, or the one before it, since a fault may decide whether its own block runs. A style always is.
func (f Fault) IsReached(c *Coverage) bool {
	return c.Ran(f.Served, f.Token) || f.Token > 0 && f.Served.tokens[f.Token-1].Language == Script && c.Ran(f.Served, f.Token-1)
}

var statesAndParts = regexp.MustCompile(`(^|[^\\])::?(hover|active|focus[\w-]*|before|after|placeholder|marker|selection|-[\w-]+)`)

// Selector finds the elements that a style's fault is about, in whatever state. It is empty for a script, and * where no element is named.
func (f Fault) Selector() string {
	file := f.Served
	if file.tokens[f.Token].Language != Style {
		return ""
	}
	open := f.Token
	for open > 0 && file.textOf(open) != "{" {
		open--
	}
	first := open
	for first > 0 && file.tokens[first-1].Language == Style && !strings.Contains("{};", file.textOf(first-1)) {
		first--
	}
	selector := strings.TrimSpace(file.Content[file.tokens[first].Start:file.tokens[open].Start])
	if selector == "" || selector == "from" || selector == "to" || strings.HasSuffix(selector, "%") || strings.ContainsAny(selector[:1], "@&") {
		return "*"
	}
	return statesAndParts.ReplaceAllString(statesAndParts.ReplaceAllString(selector, "$1:is(*)"), "$1:is(*)")
}

var opposites = map[string]string{
	"===": "!==", "!==": "===", "==": "!=", "!=": "==", "<": "<=", "<=": "<", ">": ">=", ">=": ">", "&&": "||", "||": "&&",
	"+": "-", "-": "+", "*": "/", "/": "*", "+=": "-=", "-=": "+=", "++": "--", "--": "++", "true": "false", "false": "true", "!": " ",
}

var (
	measure = regexp.MustCompile(`^(-?\d*\.?\d+)([a-z%]*)$`)
	colour  = regexp.MustCompile(`^#([\da-fA-F]{3}|[\da-fA-F]{6})$`)
)

// Faults lists every fault that a file can be given.
func Faults(file *File) (faults []Fault) {
	inValue := false
	for i, token := range file.Tokens() {
		from, to := file.textOf(i), ""
		switch token.Language {
		case Script:
			to = scriptFault(file, i)
		case Style:
			inValue = from == ":" || inValue && !strings.Contains("{};", from)
			if inValue && endsDeclaration(file, i) {
				to = styleFault(from, token.kind)
			}
		}
		if to != "" && file.isOwn(i) {
			faults = append(faults, Fault{file, i, from, to})
		}
	}
	return faults
}

// endsDeclaration tells a value from a selector or a media query, which have colons too.
func endsDeclaration(file *File, i int) bool {
	for i < len(file.tokens) && !strings.Contains("{};", file.textOf(i)) {
		i++
	}
	return i == len(file.tokens) || file.textOf(i) != "{"
}

func scriptFault(file *File, i int) string {
	text, before := file.textOf(i), ""
	if i > 0 {
		before = file.textOf(i - 1)
	}
	switch kind := file.tokens[i].kind; {
	case before == "function" || before == "import" || before == "from" || strings.HasPrefix(unquote(text), "use "):
		return ""
	case kind == quoted:
		return text[:len(text)-1] + "x" + text[len(text)-1:]
	case kind == number:
		if value, err := strconv.ParseFloat(text, 64); err == nil && before != "void" {
			return strconv.FormatFloat(value+1, 'f', -1, 64)
		}
	case text == "!" && i+1 < len(file.tokens) && file.textOf(i+1) == "function":
		return ""
	}
	return opposites[text]
}

func styleFault(text string, kind tokenKind) string {
	if colour.MatchString(text) && !strings.EqualFold(text, "#f0f") {
		return "#f0f"
	}
	parts := measure.FindStringSubmatch(text)
	if kind != number || parts == nil {
		return ""
	}
	value, _ := strconv.ParseFloat(parts[1], 64)
	if value == 0 {
		return ""
	}
	// A browser draws a thinner line one pixel wide too.
	if parts[2] == "px" && math.Abs(value) < 2 {
		return strconv.FormatFloat(value*3, 'g', 6, 64) + parts[2]
	}
	return strconv.FormatFloat(value/2, 'f', -1, 64) + parts[2]
}
