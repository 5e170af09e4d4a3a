package source

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
	"github.com/tdewolff/parse/v2/js"
	"golang.org/x/net/html"
)

// Token is a range of a file's bytes.
type Token struct {
	Start, End int
	Language   Language
	kind       tokenKind
}

type tokenKind uint8

const (
	symbol tokenKind = iota
	word
	number
	quoted
)

// part is a stretch of a file in one language.
type part struct {
	start, end int
	language   Language
}

// partsOf finds the scripts and styles inside markup.
func partsOf(content string, language Language) (parts []part) {
	if language != Markup {
		return []part{{0, len(content), language}}
	}
	tokenizer, at, from, inside := html.NewTokenizer(strings.NewReader(content)), 0, 0, Markup
	for kind := tokenizer.Next(); kind != html.ErrorToken; kind = tokenizer.Next() {
		start := at
		at += len(tokenizer.Raw())
		if kind == html.CommentToken || kind == html.TextToken && inside != Markup {
			parts, from = append(parts, part{from, start, Markup}), at
		}
		if kind == html.TextToken && inside != Markup {
			parts = append(parts, part{start, at, inside})
		}
		inside = Markup
		if kind == html.StartTagToken {
			inside = languageInside(tokenizer.Token())
		}
	}
	return append(parts, part{from, len(content), Markup})
}

func languageInside(tag html.Token) Language {
	isData := slices.ContainsFunc(tag.Attr, func(a html.Attribute) bool {
		return a.Key == "type" && a.Val != "" && a.Val != "module" && !strings.HasSuffix(strings.ToLower(a.Val), "script")
	})
	switch {
	case tag.Data == "style":
		return Style
	case tag.Data == "script" && !isData:
		return Script
	}
	return Markup
}

var wordOrSign = regexp.MustCompile(`[\pL\pN_]+|\S`)

func appendTokens(tokens []Token, content string, p part) []Token {
	text := content[p.start:p.end]
	add := func(start, end int, kind tokenKind) {
		tokens = append(tokens, Token{p.start + start, p.start + end, p.language, kind})
	}
	switch p.language {
	case Script:
		lexScript(text, add)
	case Style:
		lexStyle(text, add)
	default:
		for _, found := range wordOrSign.FindAllStringIndex(text, -1) {
			add(found[0], found[1], word)
		}
	}
	return tokens
}

// endsValue lists the tokens after which a slash divides. After any other it begins a regular expression.
var endsValue = []js.TokenType{
	js.CloseParenToken, js.CloseBracketToken, js.CloseBraceToken, js.StringToken, js.TemplateToken, js.TemplateEndToken, js.RegExpToken,
	js.ThisToken, js.IncrToken, js.DecrToken, js.PrivateIdentifierToken, js.LtToken,
}

func lexScript(text string, add func(start, end int, kind tokenKind)) {
	input := parse.NewInputString(text)
	lexer, last := js.NewLexer(input), js.ErrorToken
	for input.Offset() < len(text) {
		start := input.Offset()
		found, _ := lexer.Next()
		if (found == js.DivToken || found == js.DivEqToken) && !js.IsIdentifier(last) && !js.IsNumeric(last) && !slices.Contains(endsValue, last) {
			found, _ = lexer.RegExp()
		}
		// Original sources can be JSX or another dialect, which is read on after what is no JavaScript.
		if input.Offset() == start {
			input.Move(1)
		}
		input.Skip()
		kind := symbol
		switch {
		case found == js.WhitespaceToken, found == js.LineTerminatorToken, found == js.CommentToken, found == js.CommentLineTerminatorToken:
			continue
		case found == js.StringToken:
			kind = quoted
		case js.IsNumeric(found):
			kind = number
		case js.IsIdentifierName(found):
			kind = word
		}
		last = found
		add(start, min(input.Offset(), len(text)), kind)
	}
}

func lexStyle(text string, add func(start, end int, kind tokenKind)) {
	input := parse.NewInputString(text)
	for lexer := css.NewLexer(input); ; {
		start := input.Offset()
		switch found, _ := lexer.Next(); found {
		case css.ErrorToken:
			return
		case css.WhitespaceToken, css.CommentToken:
		case css.NumberToken, css.DimensionToken, css.PercentageToken:
			add(start, input.Offset(), number)
		case css.IdentToken, css.HashToken, css.CustomPropertyNameToken:
			add(start, input.Offset(), word)
		default:
			add(start, input.Offset(), symbol)
		}
	}
}
