package pack

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/dossier/internal/source"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/derive"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/pages"
)

// UntestedFile lists a package's Untested contracts.
const UntestedFile = "spec/untested-contracts.json"

const dependenciesFile = "spec/test-dependencies.json"

// Untested is a contract that no trusted visible test covers.
type Untested struct {
	Route    string `json:"route"`
	Contract string `json:"contract"`
	Reason   string `json:"reason"`
}

// UntestedContracts lists the routes without a trusted visible test.
func (p *Package) UntestedContracts() []Untested {
	untested := []Untested{}
	for _, route := range p.Routes {
		name := route.Name()
		if len(p.testsOf(Visible, name)) > 0 || slices.ContainsFunc(untested, func(u Untested) bool { return u.Route == name }) {
			continue
		}
		reason := cmp.Or(strings.Join(route.Notes, " "), route.Missing, p.NoTests, "No request to it gave a steady answer.")
		if route.Unpinned {
			reason = bugReason + ", so it is not pinned. Build it as spec/locked-decisions.md says."
		} else if len(p.testsOf(Weak, name)) > 0 {
			reason = "Its tests are weak or unrunnable. " + strings.Join(route.Notes, " ")
		}
		untested = append(untested, Untested{name, p.contractFile(name), strings.TrimSpace(reason)})
	}
	return untested
}

// writeSpec writes the spec's own files, and returns the source files that the builder may not write.
func (p *Package) writeSpec() []string {
	for _, route := range slices.Backward(p.Routes) { // Of two with one name, the first answers.
		p.files[p.contractFile(route.Name())] = []byte(p.contract(route))
	}
	p.files["spec/locked-decisions.md"] = []byte(p.decisions())

	type dependencies struct {
		File     string   `json:"file"`
		Route    string   `json:"route,omitempty"`
		Contract string   `json:"contract,omitempty"`
		Needs    []string `json:"needs"`
		Sources  []string `json:"sources"`
	}
	tests := []dependencies{}
	for _, route := range p.tested(Visible) {
		entry := dependencies{p.TestFile(Visible, route), route, "", p.needs(route), append([]string{}, p.ownFiles(route)...)}
		if route != "" {
			entry.Contract = p.contractFile(route)
		}
		tests = append(tests, entry)
	}
	p.files.JSON(dependenciesFile, map[string]any{"version": formatVersion, "tests": tests, "groups": p.groupFiles()})

	blocked := p.blockedFiles()
	p.files.JSON(unprovenFile, map[string]any{"version": formatVersion, "unproven": p.Unproven()})
	p.files.JSON(UntestedFile, map[string]any{"version": formatVersion, "contracts": p.UntestedContracts(), "blockedFiles": blocked})
	if len(p.State.Evidence.BuildConfig) > 0 {
		p.files.JSON("spec/build-config.json", map[string]any{"version": formatVersion, "configs": p.State.Evidence.BuildConfig})
	}
	p.writePages()
	return blocked
}

func (p *Package) groupFiles() [][]string {
	files := [][]string{}
	for _, group := range p.groups() {
		for i, route := range group {
			group[i] = p.TestFile(Visible, route)
		}
		files = append(files, group)
	}
	return files
}

// blockedFiles are those whose contracts are all untested. One that a wanted route runs through,
// or that loads such a file, is not among them: the tests could not pass without it.
func (p *Package) blockedFiles() []string {
	wanted := func(route *derive.Route) bool { return route.Unpinned || len(p.testsOf(Visible, route.Name())) > 0 }
	needed := map[string]bool{}
	for _, route := range p.Routes {
		for _, file := range p.ownFiles(route.Name()) {
			needed[file] = needed[file] || wanted(route)
		}
		for _, node := range route.Inputs.Reached {
			needed[node.File.Path] = needed[node.File.Path] || wanted(route) && !node.Is("variable_declarator", "pair")
		}
	}
	blocked := []string{}
	for _, route := range p.Routes {
		for _, file := range p.ownFiles(route.Name()) {
			if !needed[file] && !p.loadsAny(file, route.Framework, map[string]bool{}) {
				blocked = append(blocked, file)
			}
		}
	}
	return append([]string{}, slices.Compact(slices.Sorted(slices.Values(blocked)))...)
}

// loadsAny reports whether a file imports, at any remove, one that registers a tested Express route.
func (p *Package) loadsAny(name, framework string, seen map[string]bool) bool {
	file, err := p.Repo.Parse(name)
	if seen[name] || err != nil || framework != "express" {
		return false
	}
	seen[name] = true
	return slices.ContainsFunc(file.Specifiers(), func(specifier string) bool {
		imported, ok := p.Repo.Resolve(name, specifier)
		return ok && source.IsCode(imported) && (p.loadsAny(imported, framework, seen) || slices.ContainsFunc(p.Routes, func(route *derive.Route) bool {
			return route.File == imported && len(p.testsOf(Visible, route.Name())) > 0
		}))
	})
}

func (p *Package) decisions() string {
	var out strings.Builder
	out.WriteString("# Locked decisions\n\nPeople settled these about the original. They outrank what its code did.\n")
	if len(p.State.Cases) == 0 {
		out.WriteString("\nThe original raised no question, so there are none.\n")
	}
	for _, c := range p.State.Cases {
		fmt.Fprintf(&out, "\n## %s: %s\n\n%s", codeSpan(c.ID), c.Decision, decision(c))
	}
	return out.String()
}

func decision(c dossier.Case) string {
	var out strings.Builder
	if c.Decision == dossier.Bug {
		out.WriteString("- This is a bug. Do not reproduce it; no test pins it.\n")
	} else {
		out.WriteString("- This is intentional. Keep it, even where it looks wrong.\n")
	}
	fmt.Fprintf(&out, "- About: %s\n", codeSpan(c.Title))
	if len(c.Routes) > 0 {
		fmt.Fprintf(&out, "- Routes: %s\n", codeSpans(c.Routes))
	}
	if c.Note != "" {
		fmt.Fprintf(&out, "- The person's note: %s\n", codeSpan(c.Note))
	}
	for _, item := range c.Evidence {
		fmt.Fprintf(&out, "- Evidence (%s): %s\n", item.Source, codeSpan(item.Text))
	}
	return out.String()
}

// PagesFile lists a package's pages for the gate.
const PagesFile = "spec/pages.json"

// GatedPage is an entry of PagesFile. Its files are relative to the package.
type GatedPage struct {
	Route      string `json:"route"`
	Path       string `json:"path"`
	Screenshot string `json:"screenshot"`
	Archive    string `json:"archive"`
	// StorageState is the file that the page was logged in with.
	StorageState string `json:"storageState,omitempty"`
	// Dynamic are selectors for the elements whose text differs from load to load.
	Dynamic []string `json:"dynamic,omitempty"`
}

// Gated lists the pages that have an archive.
func (p *Package) Gated() []GatedPage {
	gated := []GatedPage{}
	for _, page := range p.Pages {
		if page.Archive != "" {
			gated = append(gated, GatedPage{
				page.Route.Name(), page.Path, filepath.ToSlash(filepath.Join(filepath.Dir(page.Archive), "screenshot.png")), page.Archive,
				page.StorageState, page.DynamicElements(),
			})
		}
	}
	return gated
}

func (p *Package) writePages() {
	gated, uncaptured := p.Gated(), []string{}
	for _, page := range p.Pages {
		archived := slices.ContainsFunc(p.Pages, func(other *pages.Page) bool {
			return other.Route == page.Route && other.LoggedIn == page.LoggedIn && other.Archive != ""
		})
		if page.Shown && !page.Test.HeldOut && !archived {
			uncaptured = append(uncaptured, page.Path)
		}
		if at := slices.IndexFunc(gated, func(g GatedPage) bool { return g.Archive == page.Archive }); at >= 0 {
			p.files[gated[at].Screenshot] = page.Screenshot
		}
	}
	if len(gated)+len(uncaptured) > 0 {
		p.files.JSON(PagesFile, map[string]any{"version": formatVersion, "pages": gated, "uncaptured": uncaptured})
	}
}

// ReadJSON reads a versioned file of the package at root. A missing one leaves into as it is.
func ReadJSON(root, name string, into any) error {
	text, err := os.ReadFile(filepath.Join(root, name))
	if os.IsNotExist(err) {
		return nil
	}
	var header struct{ Version int }
	if json.Unmarshal(text, &header) == nil && header.Version > formatVersion {
		return fmt.Errorf("%s has version %d and this clonegate reads up to %d; upgrade clonegate", name, header.Version, formatVersion)
	}
	if err = cmp.Or(err, json.Unmarshal(text, into)); err != nil {
		return fmt.Errorf("reading %s: %w", name, err)
	}
	return nil
}
