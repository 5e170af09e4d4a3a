// Package pack lays out a rebuild package: the spec, the tests, the instructions and the guard.
package pack

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/dossier/internal/source"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/derive"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/guard"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/pages"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/suite"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/vitest"
)

// The folders under tests/.
const (
	Visible = "visible"
	HeldOut = "held-out"
	Weak    = "weak"
)

// formatVersion is that of every JSON file under spec/.
const formatVersion = 1

// Locked are the paths that the builder may not write.
var Locked = []string{"spec", "tests", ".claude", "CLAUDE.md", "kickoff-prompt.txt", vitest.ConfigFile}

// Package is everything that goes into a rebuild package.
type Package struct {
	State  *dossier.State
	Repo   *source.Repo
	Routes []*derive.Route
	// Tests holds the scenarios by their folder.
	Tests    map[string][]*scenario.Scenario
	Pages    []*pages.Page
	Settings suite.Settings
	// Program is the clonegate that the hooks run.
	Program string
	// NoTests says why there are none.
	NoTests string
	// DeniedWrites are the paths that the original could not write while it was recorded.
	DeniedWrites []string

	// Warnings are added by Write.
	Warnings []string

	files suite.Files
	names Names
}

// Write puts the package under root, and locks it.
func (p *Package) Write(root string) (*guard.Locks, error) {
	p.files = suite.Support(p.Settings)
	for _, route := range p.Routes {
		p.names.Of(route.Name())
	}
	p.writeTests()
	untested := p.writeSpec()
	p.writeManifest()
	if err := p.writeInstructions(untested); err != nil {
		return nil, err
	}
	p.files.JSON(".claude/settings.json", guard.Settings(p.Program))
	p.files[".gitignore"] = []byte("node_modules/\n.next/\n.env*\n.dossier/\n.claude/settings.local.json\n" + guard.HeartbeatFile + "\n")
	// A checkout that changed line endings would break every hash.
	p.files[".gitattributes"] = []byte("* -text\n")
	if err := p.copyAssets(root); err != nil {
		return nil, err
	}
	if err := p.files.Write(root); err != nil {
		return nil, err
	}
	return guard.Lock(root, Locked, untested)
}

// Names gives out file names that differ from one another, also where letter case is ignored.
type Names struct {
	given map[string]string
	taken map[string]bool
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// Of returns the name for a route or a path, the same one each time.
func (n *Names) Of(subject string) string {
	if n.given == nil {
		n.given, n.taken = map[string]string{}, map[string]bool{}
	}
	if n.given[subject] == "" {
		base := strings.Trim(notInName.ReplaceAllString(strings.ToLower(subject), "-"), "-")
		if !strings.Contains(base, "-") {
			base = strings.TrimPrefix(base+"-root", "-")
		}
		base = base[:min(len(base), 80)]
		name := base
		for i := 2; n.taken[name]; i++ {
			name = fmt.Sprintf("%s-%d", base, i)
		}
		n.given[subject], n.taken[name] = name, true
	}
	return n.given[subject]
}

const unknownPaths = "unknown paths"

// TestFile returns the path of the file that holds a route's tests in a folder.
func (p *Package) TestFile(folder, route string) string {
	if route == "" {
		route = unknownPaths
	}
	return path.Join("tests", folder, p.names.Of(route)+".test.js")
}

func (p *Package) contractFile(route string) string {
	return "spec/contracts/" + p.names.Of(route) + ".md"
}

func (p *Package) testsOf(folder, route string) []*scenario.Scenario {
	return slices.DeleteFunc(slices.Clone(p.Tests[folder]), func(s *scenario.Scenario) bool { return s.Route != route })
}

// tested lists the routes that have tests in a folder, each after those that its tests need.
func (p *Package) tested(folder string) []string {
	var routes []string
	for _, s := range p.Tests[folder] {
		if !slices.Contains(routes, s.Route) {
			routes = append(routes, s.Route)
		}
	}
	slices.SortStableFunc(routes, func(a, b string) int { return len(p.needs(a)) - len(p.needs(b)) })
	return routes
}

// needs lists the other routes that a route's visible tests call.
func (p *Package) needs(route string) []string {
	needed := []string{}
	for _, s := range p.testsOf(Visible, route) {
		for _, other := range s.Routes() {
			if other != route && !slices.Contains(needed, other) {
				needed = append(needed, other)
			}
		}
	}
	return needed
}

var folderNotes = map[string]string{
	Visible: "Recorded from the original app. Locked: change the app, not this file.",
	HeldOut: "Held out: other inputs for behaviour that the visible tests show. The builder does not read this file.",
	Weak:    "Not trusted, and not coverage: each of these killed no mutant, or failed on the original.",
}

func (p *Package) writeTests() {
	for _, folder := range []string{Visible, HeldOut, Weak} {
		for _, route := range p.tested(folder) {
			p.files[p.TestFile(folder, route)] = suite.Render(folderNotes[folder], p.testsOf(folder, route))
		}
	}
}

// groups splits the tested routes into sets that share neither a route that they call nor a source file.
func (p *Package) groups() [][]string {
	var groups [][]string
	related := func(a, b string) bool {
		shares := func(list, other []string) bool {
			return slices.ContainsFunc(list, func(item string) bool { return slices.Contains(other, item) })
		}
		return shares(append(p.needs(a), a), append(p.needs(b), b)) || shares(p.ownFiles(a), p.ownFiles(b))
	}
	for _, route := range p.tested(Visible) {
		joined := []string{}
		groups = slices.DeleteFunc(groups, func(group []string) bool {
			joins := slices.ContainsFunc(group, func(other string) bool { return related(route, other) })
			if joins {
				joined = append(joined, group...)
			}
			return joins
		})
		if route != "" {
			groups = append(groups, append(joined, route))
		}
	}
	return groups
}

// ownFiles are the files that register and answer a route.
func (p *Package) ownFiles(name string) []string {
	files := []string{}
	for _, route := range p.Routes {
		if route.Name() == name {
			if files = append(files, route.File); route.Handler != nil && route.Handler.File != "" {
				files = append(files, route.Handler.File)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(files)))
}
