package patch

import (
	"bytes"
	"go/scanner"
	"go/token"
	"strings"
)

// Places returns where p's find matches in the source of its file. With no In, every declaration counts.
func Places(source []byte, p Patch) (places []Candidate) {
	if !IsGo(p.File) {
		text := strings.ReplaceAll(string(source), "\r\n", "\n")
		for _, start := range occurrences(text, strings.ReplaceAll(p.Find, "\r\n", "\n")) {
			places = append(places, Candidate{Line: lineAt(text, start), Text: p.Find})
		}
		return places
	}
	// Most files are ruled out without parsing them.
	if !hasIdentifiers(source, LastName(p.In)+" "+p.Find) {
		return nil
	}
	file, err := parseFile(source)
	if err != nil {
		return nil
	}
	wanted, _ := readings(p.Find)
	for _, found := range file.matches(p.In, wanted) {
		places = append(places, file.candidate(found))
	}
	return places
}

// LastName is a declaration's name without its receiver.
func LastName(in string) string {
	name := bareName(in)
	return name[strings.LastIndex(name, ".")+1:]
}

// SameName reports whether two spellings of `in` mean one declaration.
func SameName(a, b string) bool { return bareName(a) == bareName(b) }

func hasIdentifiers(source []byte, code string) bool {
	var words scanner.Scanner
	words.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), nil, 0)
	for {
		switch _, kind, word := words.Scan(); {
		case kind == token.EOF:
			return true
		case kind == token.IDENT && !bytes.Contains(source, []byte(word)):
			return false
		}
	}
}
