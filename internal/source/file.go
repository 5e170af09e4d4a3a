// Package source reads the code that a page was served: its tokens, what of it ran, where it came from, and how two builds differ. It is pure.
package source

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/cespare/xxhash/v2"

	"github.com/clonegate/clonegate/internal/source/sourcemap"
)

// Language is what a file or a token is written in.
type Language int

// The languages. Data is any other text.
const (
	Data Language = iota
	Markup
	Script
	Style
)

// File is one response that holds code or data. It is safe for concurrent use.
type File struct {
	// Address has no origin if it is the app's own.
	Address  string
	Language Language
	*Text
	// Map is nil if the file has none.
	Map *sourcemap.Map

	lexed, mapped, hinted sync.Once
	hints                 Hints
	tokens                []Token
	scripts               []*script
	origins               []sourcemap.Position
}

// NewFile takes content as a browser does, whose parser ends each line of markup with a line feed alone.
func NewFile(address string, language Language, content string, sourceMap *sourcemap.Map) *File {
	if language == Markup {
		content = strings.ReplaceAll(content, "\r\n", "\n")
	}
	return &File{Address: address, Language: language, Text: NewText(content), Map: sourceMap}
}

// script is a script file, or one script element of a document.
type script struct {
	file *File
	// key is the same for scripts with the same text, as on the pages of one template.
	key uint64
	// first is the index of its first token in the file, and offsets gives each token's start as V8 counts it.
	first   int
	offsets []int
	length  int
}

// Tokens leaves out white space and comments.
func (f *File) Tokens() []Token {
	f.lexed.Do(func() {
		for _, part := range partsOf(f.Content, f.Language) {
			first := len(f.tokens)
			f.tokens = appendTokens(f.tokens, f.Content, part)
			if part.language == Script {
				f.scripts = append(f.scripts, f.newScript(part, first))
			}
		}
	})
	return f.tokens
}

func (f *File) newScript(part part, first int) *script {
	s := &script{file: f, key: xxhash.Sum64String(f.Content[part.start:part.end]), first: first}
	at := part.start
	for _, token := range f.tokens[first:] {
		s.length += unitsIn(f.Content[at:token.Start])
		s.offsets, at = append(s.offsets, s.length), token.Start
	}
	s.length += unitsIn(f.Content[at:part.end])
	return s
}

func unitsIn(text string) (n int) {
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}

func (f *File) textOf(token int) string { return f.Content[f.tokens[token].Start:f.tokens[token].End] }

// originOf returns where a token was written. Its Source is nil if no map says.
func (f *File) originOf(token int) sourcemap.Position {
	if f.Map == nil {
		return sourcemap.Position{}
	}
	f.mapped.Do(func() {
		line, column, at := 0, 0, 0
		for _, t := range f.Tokens() {
			for ; line+1 < len(f.starts) && f.starts[line+1] <= t.Start; line++ {
				column, at = 0, f.starts[line+1]
			}
			column, at = column+unitsIn(f.Content[at:t.Start]), t.Start
			origin, _ := f.Map.Find(line, column)
			f.origins = append(f.origins, origin)
		}
	})
	return f.origins[token]
}

// Place is a line of the code as its author has it.
type Place struct {
	File string `json:"file"`
	// Line counts from 1.
	Line    int    `json:"line"`
	Excerpt string `json:"excerpt"`
}

// placeOf goes through the source map, if there is one.
func (f *File) placeOf(token int) Place {
	if len(f.Tokens()) == 0 {
		return Place{File: fileName(f.Address), Line: 1}
	}
	token = min(token, len(f.tokens)-1)
	line, column := f.Position(f.tokens[token].Start)
	place := Place{File: fileName(f.Address), Line: line + 1, Excerpt: f.Excerpt(line, column)}
	if origin := f.originOf(token); origin.Source != nil {
		place.File, place.Line = originalName(origin.Source, f.Address), origin.Line+1
		if origin.Content != nil {
			place.Excerpt = NewText(*origin.Content).Excerpt(origin.Line, origin.Column)
		}
	}
	return place
}

// linesAround returns the lines about a token as its author has them, and the number of the first. Minified code has none.
func (f *File) linesAround(token int) (lines []string, first int) {
	const reach, longest = 3, 300
	text, place := f.Text, f.placeOf(token)
	if token < len(f.tokens) && f.originOf(token).Source != nil {
		text = NewText(*cmp.Or(f.originOf(token).Content, new("")))
	}
	first = max(1, place.Line-reach)
	for n := first; n <= min(place.Line+reach, len(text.starts)); n++ {
		if len(text.line(n-1)) > longest {
			return nil, 0
		}
		lines = append(lines, strings.ToValidUTF8(text.line(n-1), ""))
	}
	return lines, first
}

func fileName(address string) string {
	address, _, _ = strings.Cut(address, "?")
	if strings.HasSuffix(address, "/") {
		address += "index.html"
	}
	return strings.TrimPrefix(address, "/")
}

var bundlerPrefix = regexp.MustCompile(`^(?:[a-z-]+://[^/]*/+)?(?:\[project\]/)?(?:\.\.?/)*`)

// originalName gives a path from the project's root, as far as a map tells it.
func originalName(original *sourcemap.Source, address string) string {
	name, _, _ := strings.Cut(original.Name, "?")
	// A dev server names the file that it compiled by its last part alone.
	if !strings.Contains(name, "/") {
		return path.Join(path.Dir(fileName(address)), name)
	}
	return bundlerPrefix.ReplaceAllString(name, "")
}

var libraryPath = regexp.MustCompile(`(?i)(^|/)(node_modules|bower_components|vendors?|@vite|@react-refresh|webpack/(bootstrap|runtime|startup|before-startup|after-startup)|vite/\w+-\w+)\b|polyfill|\x00|` +
	`(^|/)(jquery|react|react-dom|preact|vue|angular|htmx|alpine|lodash|underscore|backbone|bootstrap|popper|gsap|three|d3|turbo|stimulus)([.-](\d[\d.]*|min|slim|bundle|global|module|prod|production|development|umd))*\.m?js`)

// isOwn is false for a token of a library, of a bundler's helper or of another site.
func (f *File) isOwn(token int) bool {
	if f.Map == nil {
		return f.isOwnFile()
	}
	origin := f.originOf(token)
	return origin.Source != nil && isOwnSource(origin.Source) && f.isOwnFile()
}

var ownByName sync.Map

func isOwnName(name string) bool {
	own, known := ownByName.Load(name)
	if !known {
		own = !libraryPath.MatchString(name)
		ownByName.Store(name, own)
	}
	return own.(bool)
}

func (f *File) isOwnFile() bool { return strings.HasPrefix(f.Address, "/") && isOwnName(f.Address) }

func isOwnSource(original *sourcemap.Source) bool {
	return !original.Ignored && isOwnName(original.Name)
}
