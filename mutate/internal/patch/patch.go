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
	Edits  []Edit // one for each patch, without what it declares or imports
	// ChangesAPI is set when an edit lies outside function bodies and values, and so could break other packages.
	ChangesAPI bool
	// AddsNames is set when the file gains an import or a declaration.
	AddsNames bool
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

// Edit puts text in the place of a span.
type Edit struct {
	Span
	Text string
}

// IsGo reports whether file is patched as syntax.
func IsGo(file string) bool { return strings.HasSuffix(file, ".go") }

// Apply makes all the patches of one file. Each is matched against the unpatched source, so their
// order does not matter. The error is a *Mismatch. A result that is not valid Go is left to the compiler.
func Apply(source []byte, patches []Patch, packages Packages) (Result, error) {
	if IsGo(patches[0].File) {
		return applyGo(source, patches, packages)
	}
	var edits []Edit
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
	var edits []Edit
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
	result.Source, result.AddsNames = mendImports(file, append(result.Source, declare...), imports, packages)
	result.ChangesAPI, result.AddsNames = changesAPI, result.AddsNames || declare != ""
	return result, nil
}

// Rewrite makes edits in Go source, and mends its imports.
func Rewrite(source []byte, edits []Edit, packages Packages) ([]byte, error) {
	file, err := parseFile(source)
	if err != nil {
		return nil, err
	}
	result, err := splice(source, edits)
	if err != nil {
		return nil, err
	}
	mended, _ := mendImports(file, result.Source, nil, packages)
	return mended, nil
}

func splice(source []byte, edits []Edit) (Result, error) {
	result := Result{Edits: slices.Clone(edits)}
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Compare(a.Start, b.Start) })
	done := 0
	for _, change := range edits {
		if change.Start < done {
			return Result{}, &Mismatch{Reason: fmt.Sprintf("two patches overlap on line %d; join them into one", lineAt(string(source), change.Start))}
		}
		result.Source = append(append(result.Source, source[done:change.Start]...), change.Text...)
		done = change.End
	}
	result.Source = append(result.Source, source[done:]...)
	return result, nil
}

func lineAt(source string, offset int) int { return 1 + strings.Count(source[:offset], "\n") }
