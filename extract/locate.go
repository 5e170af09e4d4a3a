package extract

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/extract/internal/served"
	"github.com/clonegate/clonegate/internal/pass/observe"
	"github.com/clonegate/clonegate/internal/redact"
	code "github.com/clonegate/clonegate/internal/source"
	"github.com/clonegate/clonegate/internal/source/sourcemap"
)

// locator turns what the browser said of a place into a Site.
type locator struct {
	files *served.Files
	rules *observe.Rules
	// texts are the CSS and markup that scripts handed to the browser.
	texts   []*entry
	sources map[*sourcemap.Source]*code.Text
	places  map[filePosition]located
	// spelled holds up to two places a file for each pattern that was searched for.
	spelled map[string][]filePosition
	// functions are the places of components, by their code.
	functions map[string]filePosition
	// unasked counts the effects whose rule was not looked up.
	unasked int
}

type filePosition struct {
	file         *served.File
	line, column int
}

type located struct {
	Site
	library string
}

func newLocator(files *served.Files, rules *observe.Rules, entries []*entry) *locator {
	texts := slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return e.Kind != observe.Text })
	return &locator{files: files, rules: rules, texts: texts, sources: map[*sourcemap.Source]*code.Text{}, places: map[filePosition]located{}, spelled: map[string][]filePosition{}, functions: map[string]filePosition{}}
}

// redacted keeps the credentials in an address that the browser gave out of the graph.
func redacted(address string) string { return redact.URL(address) }

func (l *locator) siteAtOffset(file *served.File, offset int) Site {
	line, column := file.Position(offset)
	return l.siteAt(file, line, column)
}

func (l *locator) siteAt(file *served.File, line, column int) Site {
	return l.locate(file, line, column).Site
}

// locate describes a position that counts from 0.
func (l *locator) locate(file *served.File, line, column int) located {
	key := filePosition{file, line, column}
	if known, ok := l.places[key]; ok {
		return known
	}
	found := located{Site: Site{Origin: &Origin{file.URL, line + 1, column + 1, file.Excerpt(line, column)}}, library: libraryOfFile(file)}
	switch position, err := file.Original(line, column); {
	case errors.Is(err, served.ErrNoMap):
		found.SourceMap = "none"
	case errors.Is(err, served.ErrAbsent):
		found.SourceMap, found.Note = "absent", err.Error()
	case errors.Is(err, served.ErrUnmapped):
		found.SourceMap, found.Note = "unmapped", err.Error()
	case err != nil:
		found.SourceMap, found.Note = "broken", err.Error()
	default:
		found.SourceMap, found.Original = "resolved", &Original{Source: position.Name, Line: position.Line + 1, Column: position.Column + 1}
		found.library = cmp.Or(libraryOfSource(position.Source), libraryOfAddress(file.URL))
		if text := l.textOf(position.Source); text != nil {
			if _, exists := text.Offset(position.Line, 0); !exists {
				found.SourceMap, found.Original, found.Note = "broken", nil, "the source map points past the end of "+position.Name
				break
			}
			found.Original.Excerpt = text.Excerpt(position.Line, position.Column)
		}
	}
	l.places[key] = found
	return found
}

var styleName = regexp.MustCompile(`\.(s?css|sass|less)$`)

// textOf returns an original file's text from its map, or from the archive if the page loaded it, or nil.
func (l *locator) textOf(source *sourcemap.Source) *code.Text {
	text, known := l.sources[source]
	if known {
		return text
	}
	if source.Content != nil && styleName.MatchString(source.Name) {
		text = code.NewText(*source.Content)
	} else if source.Content != nil {
		text = code.NewScript(*source.Content)
	} else if file := l.files.Get(source.URL); file != nil && file.Map() == nil {
		text = file.Text
	}
	l.sources[source] = text
	return text
}

const srcdocURL = "about:srcdoc"

// inDocument finds a position, counted from 0, of the file at address or of the srcdoc attribute that d came from.
func (l *locator) inDocument(d *document, address string, line, column int) (filePosition, bool) {
	if address != srcdocURL {
		file := l.files.Get(address)
		return filePosition{file, line, column}, file != nil
	}
	if d.parent == nil {
		return filePosition{}, false
	}
	file := l.files.Get(d.parent.url)
	offset, exists := code.NewText(d.frame.Srcdoc).Offset(line, column)
	if file == nil || !exists {
		return filePosition{}, false
	}
	if offset, exists = file.InSrcdoc(d.frame.Srcdoc, offset); !exists {
		return filePosition{}, false
	}
	line, column = file.Position(offset)
	return filePosition{file, line, column}, true
}

const (
	minShaderLine = 16
	// A library adds hundreds of lines to a shader, and the page's own come last.
	maxShaderLines = 60
)

// writtenAt finds the page's own source that holds the most of a shader's last lines.
func (l *locator) writtenAt(glsl string) (best *Original) {
	var pieces []string
	for _, piece := range slices.Backward(strings.FieldsFunc(glsl, func(r rune) bool { return r == '\n' })) {
		if piece = strings.TrimSpace(piece); len(piece) >= minShaderLine && len(pieces) < maxShaderLines && !slices.Contains(pieces, piece) {
			pieces = append(pieces, piece)
		}
	}
	most := 0
	consider := func(name string, text *code.Text) {
		// The last line ties the text to this shader, since shaders share many of the others.
		if text == nil || len(pieces) == 0 || !strings.Contains(text.Content, pieces[0]) {
			return
		}
		first, matched := strings.Index(text.Content, pieces[0]), len(pieces[0])
		for _, piece := range pieces[1:] {
			at := strings.LastIndex(text.Content[:first], piece)
			if at < 0 || first-at-len(piece) > 200 {
				break
			}
			first, matched = at, matched+len(piece)
		}
		if matched > most {
			line, column := text.Position(first)
			most, best = matched, &Original{name, line + 1, column + 1, text.Excerpt(line, column)}
		}
	}
	for _, file := range slices.Concat(l.files.All(served.Script), l.files.All(served.Document)) {
		if m := file.Map(); m != nil {
			for _, source := range m.Sources {
				if libraryOfSource(source) == "" {
					consider(source.Name, l.textOf(source))
				}
			}
		} else if libraryOfFile(file) == "" {
			consider(file.URL, file.Text)
		}
	}
	return best
}
