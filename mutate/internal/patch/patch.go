// Package patch edits source in memory. In a Go file the text to find is matched as syntax inside
// one declaration; in any other file it is matched exactly. It never guesses between matches.
package patch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Patch is one edit of one file.
type Patch struct {
	File    string   // from the module's root, with forward slashes
	In      string   // the enclosing declaration; Go files only
	Find    string   // must match exactly once
	Replace string   // empty deletes the match
	Imports []string // "path" or "name path", for packages that Replace or Declare use
	Declare string   // top-level declarations to add to the file
}

// Span is a range of bytes in the unpatched source.
type Span struct{ Start, End int }

// Result is a patched file.
type Result struct {
	Source []byte
	Spans  []Span // where each patch matched
	// ChangesAPI is set when an edit lies outside function bodies and values, and so could break other packages.
	ChangesAPI bool
}

// Candidate is source that a patch may have been meant for.
type Candidate struct {
	Line int
	In   string
	Text string
}

// Mismatch is the error for a patch that does not match exactly once.
type Mismatch struct {
	Reason     string
	Candidates []Candidate
}

func (m *Mismatch) Error() string { return m.Reason }

type edit struct {
	Span
	text string
}

// IsGo reports whether file is patched as syntax.
func IsGo(file string) bool { return strings.HasSuffix(file, ".go") }

// Apply makes all the patches of one file. Each is matched against the unpatched source, so their
// order does not matter. The error is a *Mismatch. A result that is not valid Go is left to the compiler.
func Apply(source []byte, patches []Patch, packages Packages) (Result, error) {
	if IsGo(patches[0].File) {
		return applyGo(source, patches, packages)
	}
	var edits []edit
	for _, p := range patches {
		change, err := matchText(string(source), p)
		if err != nil {
			return Result{}, err
		}
		edits = append(edits, change)
	}
	return splice(source, edits)
}

func applyGo(source []byte, patches []Patch, packages Packages) (Result, error) {
	file, err := parseFile(source)
	if err != nil {
		return Result{}, &Mismatch{Reason: fmt.Sprintf("%s is not valid Go: %v", patches[0].File, err)}
	}
	var edits []edit
	var imports []string
	declare, changesAPI := "", false
	for _, p := range patches {
		found, err := file.matchOnce(p)
		if err != nil {
			return Result{}, err
		}
		if found.sameAs(p.Replace) {
			return Result{}, &Mismatch{Reason: "replace is the same code as find, so the patch changes nothing"}
		}
		edits = append(edits, file.replace(found, p.Replace))
		imports = append(imports, p.Imports...)
		changesAPI = changesAPI || !found.isInterior()
		if p.Declare != "" {
			declare += "\n" + strings.TrimSpace(p.Declare) + "\n"
		}
	}
	result, err := splice(source, edits)
	if err != nil {
		return Result{}, err
	}
	result.Source = mendImports(file, append(result.Source, declare...), imports, packages)
	result.ChangesAPI = changesAPI
	return result, nil
}

func splice(source []byte, edits []edit) (Result, error) {
	var result Result
	for _, change := range edits {
		result.Spans = append(result.Spans, change.Span)
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.Start, b.Start) })
	done := 0
	for _, change := range edits {
		if change.Start < done {
			return Result{}, &Mismatch{Reason: fmt.Sprintf("two patches overlap on line %d; join them into one", lineAt(string(source), change.Start))}
		}
		result.Source = append(append(result.Source, source[done:change.Start]...), change.text...)
		done = change.End
	}
	result.Source = append(result.Source, source[done:]...)
	return result, nil
}

func lineAt(source string, offset int) int { return 1 + strings.Count(source[:offset], "\n") }
