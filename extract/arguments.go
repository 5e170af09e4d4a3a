package extract

import (
	"regexp"
	"strings"
)

// maxArguments is how far into a call a property's name is looked for.
const maxArguments = 600

var (
	callOpening = regexp.MustCompile(`^[\w$. ]{0,80}\(`)
	// A function among the arguments is other code, which may name anything.
	innerFunction = regexp.MustCompile(`\bfunction\b|=>\s*[^\s({]`)
	calleeEnd     = regexp.MustCompile(`[\w$]+\)?\s*$`)
)

// propertyKey matches a key of an object by which libraries take one of the entry's properties. It is nil if it has none.
func (e *entry) propertyKey() *regexp.Regexp {
	if e.key != nil || len(e.Properties) == 0 {
		return e.key
	}
	var names []string
	for _, property := range e.Properties {
		names = append(names, strings.ReplaceAll(regexp.QuoteMeta(property), "-", "-?"))
		if property == "transform" {
			names = append(names, `[xyz]|(?:translate|scale|rotate|skew)[xyz]?`)
		}
	}
	e.key = regexp.MustCompile(`(?i)[{,]\s*["']?(?:` + strings.Join(names, "|") + `)["']?\s*:`)
	return e.key
}

// isNamedAt reports whether the arguments of a call name one of the entry's properties.
func (e *entry) isNamedAt(s step) bool {
	return e.propertyKey() != nil && e.propertyKey().MatchString(argumentsAt(s.file.Content[s.offset:]))
}

// argumentsAt returns the arguments of the call that code begins with, up to the first function among them.
func argumentsAt(code string) string {
	opening := callOpening.FindString(code)
	if opening == "" {
		return ""
	}
	arguments := code[len(opening):min(len(code), len(opening)+maxArguments)]
	depth := 1
	end := strings.IndexFunc(arguments, func(c rune) bool {
		depth += number(c == '(') - number(c == ')')
		return depth == 0
	})
	if end >= 0 {
		arguments = arguments[:end]
	}
	if inner := innerFunction.FindStringIndex(arguments); inner != nil {
		return arguments[:inner[0]]
	}
	return arguments
}

// callNaming returns the offset in code of the innermost call around the first key.
func callNaming(code string, key *regexp.Regexp) (offset int, found bool) {
	if key == nil {
		return 0, false
	}
	at := key.FindStringIndex(code)
	if at == nil {
		return 0, false
	}
	for i, depth := at[0], 0; i >= 0; i-- {
		depth += number(code[i] == ')') - number(code[i] == '(')
		if depth >= 0 {
			continue
		}
		depth = 0
		from := max(0, i-80)
		if callee := calleeEnd.FindStringIndex(code[from:i]); callee != nil {
			return from + callee[0], true
		}
	}
	return 0, false
}
