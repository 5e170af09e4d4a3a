package served

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/clonegate/clonegate/internal/source"
	"golang.org/x/net/html"
)

// Tag is a start tag in a document. Its name and the names of its attributes are in lower case.
type Tag struct {
	Name       string
	Attributes map[string]string
	// Start and End are the tag's byte offsets, and TextEnd is where a script's or style's text ends.
	Start, End, TextEnd int
}

// Tags returns the document's start tags. What only looks like one, in a comment or a script, is not among them.
func (f *File) Tags() []Tag {
	if f.tags != nil {
		return f.tags
	}
	f.tags = []Tag{}
	tokens := html.NewTokenizer(strings.NewReader(f.Content))
	for offset := 0; ; {
		kind := tokens.Next()
		start := offset
		offset += len(tokens.Raw())
		switch last := len(f.tags) - 1; kind {
		case html.ErrorToken:
			return f.tags
		case html.TextToken:
			if last >= 0 && f.tags[last].End == start && (f.tags[last].Name == "script" || f.tags[last].Name == "style") {
				f.tags[last].TextEnd = offset
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			token := tokens.Token()
			tag := Tag{Name: token.Data, Attributes: map[string]string{}, Start: start, End: offset}
			for _, attribute := range token.Attr {
				tag.Attributes[attribute.Key] = attribute.Val
			}
			f.tags = append(f.tags, tag)
		}
	}
}

func (f *File) blockAt(offset int) (Tag, bool) {
	for _, tag := range f.Tags() {
		if tag.End <= offset && offset < tag.TextEnd {
			return tag, true
		}
	}
	return Tag{}, false
}

// InlineCall is inlineCall for any script. counted says that V8's own line is a higher one, since it ends lines at U+2028 and U+2029.
func (f *File) InlineCall(function, alias string, line, column, position int) (_, _ int, counted bool) {
	for _, tag := range f.Tags() {
		if code := f.Content[tag.End:max(tag.End, tag.TextEnd)]; alias == "" && tag.Name == "script" && strings.ContainsAny(code, "\u2028\u2029") {
			// The parser has made each line end one character.
			script := source.NewScript(strings.ReplaceAll(code, "\r\n", "\n"))
			units := utf16.Encode([]rune(script.Content))
			below, across := script.Position(len(string(utf16.Decode(units[:min(max(position, 0), len(units))]))))
			if first, _ := f.Position(tag.End); below > 0 && first+below == line && across == column {
				offset, _ := source.NewScript(code).Offset(below, across)
				line, column = f.Position(tag.End + offset)
				return line, column, true
			}
		}
	}
	line, column = f.inlineCall(function, alias, line, column)
	return line, column, false
}

// inlineCall corrects the position that V8 gives for a call in a document. A script with a sourceURL
// comment, alias, counts from its own start, and a handler in an attribute from the end of its tag.
func (f *File) inlineCall(function, alias string, line, column int) (int, int) {
	from := func(start, line, column int) (int, int) {
		firstLine, firstColumn := f.Position(start)
		if line == 0 {
			column += firstColumn
		}
		return firstLine + line, column
	}
	offset, _ := f.Offset(line, column)
	_, isInBlock := f.blockAt(offset)
	for _, tag := range slices.Backward(f.Tags()) {
		if alias != "" && tag.Name == "script" && tag.TextEnd > tag.End && strings.Contains(f.Content[tag.End:tag.TextEnd], "sourceURL="+alias) {
			return from(tag.End, line, column)
		}
		// A handler's position can fall inside a script that follows it.
		if alias != "" || tag.End > offset+1 || isInBlock && tag.Attributes[function] == "" {
			continue
		}
		if start, lines, ok := f.handlerIn(tag, function); ok {
			endLine, endColumn := f.Position(tag.End)
			if below := line - endLine; below == 0 {
				return from(start, 0, max(0, column-endColumn))
			} else if below > 0 && below < lines {
				return from(start, below, column)
			}
		}
	}
	return line, column
}

var handlerStart = regexp.MustCompile(`(?i)\s(on[a-z]+)\s*=\s*["']?`)

// handlerIn returns where the code of the tag's handler of this name starts, or else of its last one, and how many lines it has.
func (f *File) handlerIn(tag Tag, name string) (start, lines int, ok bool) {
	raw := f.Content[tag.Start:tag.End]
	for _, at := range handlerStart.FindAllStringSubmatchIndex(raw, -1) {
		attribute := strings.ToLower(raw[at[2]:at[3]])
		if code, has := tag.Attributes[attribute]; has {
			if start, lines, ok = tag.Start+at[1], strings.Count(code, "\n")+1, true; attribute == name {
				break
			}
		}
	}
	return start, lines, ok
}

// Is reports whether the tag has this name and at least these attributes.
func (t Tag) Is(name string, attributes map[string]string) bool {
	for key, value := range attributes {
		if own, has := t.Attributes[strings.ToLower(key)]; !has || strings.Join(strings.Fields(own), " ") != strings.Join(strings.Fields(value), " ") {
			return false
		}
	}
	return t.Name == strings.ToLower(name)
}

// Declaration is an @keyframes rule, or a declaration that makes something transition.
type Declaration struct {
	// Keyframes is the rule's name, and empty for a transition.
	Keyframes, Text string
	Offset          int
}

var (
	cssNoise  = regexp.MustCompile(`/\*(?s:.*?)\*/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`)
	cssMotion = regexp.MustCompile(`(?i)@(?:-webkit-)?keyframes\s+([^\s{]+)|[{;]\s*(transition(?:-property)?\s*:\s*([^;{}]*))`)
)

// Declarations returns the motion that a style sheet, or a document's style elements, declare.
func (f *File) Declarations() (found []Declaration) {
	if f.Kind == Style {
		return declarationsIn(f.Content, 0)
	}
	for _, tag := range f.Tags() {
		if tag.Name == "style" && tag.TextEnd > tag.End {
			found = append(found, declarationsIn(f.Content[tag.End:tag.TextEnd], tag.End)...)
		}
	}
	return found
}

func declarationsIn(css string, base int) (found []Declaration) {
	bare := cssNoise.ReplaceAllStringFunc(css, func(noise string) string { return strings.Repeat(" ", len(noise)) })
	for _, at := range cssMotion.FindAllStringSubmatchIndex(bare, -1) {
		if at[2] >= 0 {
			name := bare[at[2]:at[3]]
			found = append(found, Declaration{name, "@keyframes " + name, base + at[0]})
		} else if !strings.HasPrefix(bare[at[6]:at[7]], "none") {
			found = append(found, Declaration{"", strings.Join(strings.Fields(bare[at[4]:at[5]]), " "), base + at[4]})
		}
	}
	return found
}

var (
	srcdocStart = regexp.MustCompile(`(?i)\ssrcdoc\s*=\s*["']?`)
	reference   = regexp.MustCompile(`^&#?\w+;`)
)

// InSrcdoc turns a byte offset in the value of a srcdoc attribute into one in the file, where some characters are escaped.
func (f *File) InSrcdoc(value string, offset int) (int, bool) {
	for _, tag := range f.Tags() {
		start := srcdocStart.FindStringIndex(f.Content[tag.Start:tag.End])
		if start == nil || tag.Attributes["srcdoc"] != value {
			continue
		}
		at := tag.Start + start[1]
		for offset > 0 && at < tag.End {
			raw := f.Content[at:tag.End]
			if escape := reference.FindString(raw[:min(len(raw), 40)]); escape != "" {
				at, offset = at+len(escape), offset-len(html.UnescapeString(escape))
			} else if at++; !strings.HasPrefix(raw, "\r\n") {
				offset--
			}
		}
		return at, true
	}
	return 0, false
}
