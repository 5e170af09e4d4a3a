package tools

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Policy is what a server's operator permits. No argument can widen it.
type Policy struct {
	// Roots are the folders under which every path must lie, with links resolved. If there are none, any path will do.
	Roots []string
	// PrivateNetwork lets a call ask for private addresses, and RunCode lets it run a repo's code.
	PrivateNetwork, RunCode bool
}

// ResolveRoots turns the folders that an operator named into a Policy's Roots.
func ResolveRoots(folders []string) (roots []string, err error) {
	for _, folder := range folders {
		if !filepath.IsAbs(folder) {
			return nil, fmt.Errorf("%q is not an absolute path; write it in full, without ~", folder)
		}
		root, err := filepath.EvalSymlinks(folder)
		if info, statErr := os.Stat(root); err != nil || statErr != nil || !info.IsDir() {
			return nil, fmt.Errorf("%q is not a folder; create it, or take it off the list", folder)
		}
		roots = append(roots, root)
	}
	return roots, nil
}

// Check returns a *Refusal if a call needs more than the policy permits.
func (p Policy) Check(needs Needs) error {
	if needs.RunsCode && !p.RunCode {
		return &Refusal{Reason: "this tool runs a repo's code, which this server does not permit", Fix: "its operator can start it with --allow-code-execution"}
	}
	if needs.PrivateNetwork && !p.PrivateNetwork {
		return &Refusal{
			Reason: "this server does not permit private addresses",
			Fix:    "leave allowPrivateNetwork out and give a public URL, or have its operator start it with --allow-private-network",
		}
	}
	if len(p.Roots) == 0 {
		return nil
	}
	for _, path := range needs.Paths {
		// After a link, ".." leads to one place for the system and to another for code that cleans the path first.
		if slices.Contains(strings.Split(filepath.ToSlash(path), "/"), "..") {
			return &Refusal{Reason: fmt.Sprintf(`%.300q has a ".." in it`, path), Fix: "write it without, under " + p.allowed()}
		}
		if !p.covers(path) {
			return &Refusal{Reason: fmt.Sprintf("the call would use %.300q, which is outside the allowed paths once links are resolved", path), Fix: "keep to " + p.allowed()}
		}
	}
	return nil
}

func (p Policy) allowed() string {
	return strings.Join(p.Roots, " or ") + " (CLONEGATE_ALLOWED_PATHS)"
}

func (p Policy) covers(path string) bool {
	place, known := nearestExisting(path)
	return known && slices.ContainsFunc(p.Roots, func(root string) bool {
		below, err := filepath.Rel(root, place)
		return err == nil && filepath.IsLocal(below)
	})
}

// nearestExisting resolves the longest part of path that exists. It does not know where a broken link would lead.
func nearestExisting(path string) (place string, known bool) {
	place, err := filepath.Abs(path)
	if err != nil {
		return "", false
	}
	for {
		if _, err := os.Lstat(place); err == nil || place == filepath.Dir(place) {
			place, err = filepath.EvalSymlinks(place)
			return place, err == nil
		}
		place = filepath.Dir(place)
	}
}
