package source

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Package is a package.json file.
type Package struct {
	// Dir is the folder that holds it.
	Dir string `json:"-"`
	// Err says why it could not be read.
	Err error `json:"-"`

	Name            string            `json:"name"`
	Type            string            `json:"type"`
	Main            string            `json:"main"`
	PackageManager  string            `json:"packageManager"`
	Scripts         map[string]string `json:"scripts"`
	Dependencies    map[string]string `json:"dependencies"`
	DevDependencies map[string]string `json:"devDependencies"`
	Engines         map[string]string `json:"engines"`
	Workspaces      any               `json:"workspaces"`
	Imports         map[string]any    `json:"imports"`
	Exports         any               `json:"exports"`
	ModuleAliases   map[string]string `json:"_moduleAliases"`
}

// Uses reports whether the package depends on name.
func (p *Package) Uses(name string) bool {
	if p == nil {
		return false
	}
	_, runtime := p.Dependencies[name]
	_, dev := p.DevDependencies[name]
	return runtime || dev
}

// Packages returns every package.json of the repo.
func (r *Repo) Packages() []*Package { return r.packages }

// PackageOf returns the nearest package.json at or above the file name, or nil.
func (r *Repo) PackageOf(name string) *Package {
	for dir := path.Dir(name); ; dir = path.Dir(dir) {
		for _, pkg := range r.packages {
			if pkg.Dir == dir {
				return pkg
			}
		}
		if dir == path.Dir(dir) {
			return nil
		}
	}
}

// AppOf returns the folder of the app or library that a file belongs to: the nearest with a package.json
// that does more than set the module type, or with a Next.js configuration. Otherwise it is ".".
func (r *Repo) AppOf(name string) string {
	dir := path.Dir(name)
	for !r.apps[dir] && dir != path.Dir(dir) {
		dir = path.Dir(dir)
	}
	return dir
}

// Apps returns the folders below the root that AppOf can give, sorted.
func (r *Repo) Apps() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.apps)), func(dir string) bool { return dir == "." })
}

func (r *Repo) readPackages() {
	r.apps = map[string]bool{}
	for _, name := range r.Files {
		if strings.HasPrefix(path.Base(name), "next.config.") {
			r.apps[path.Dir(name)] = true
		}
		if path.Base(name) == "package.json" {
			pkg := &Package{Dir: path.Dir(name)}
			pkg.Err = r.ReadJSON(name, pkg)
			r.packages = append(r.packages, pkg)
			if pkg.Name != "" || len(pkg.Scripts)+len(pkg.Dependencies)+len(pkg.DevDependencies) > 0 || isWorkspace(pkg.Dir) {
				r.apps[pkg.Dir] = true
			}
		}
	}
}

// isWorkspace reports whether dir is where a monorepo keeps its members, as apps/web is.
func isWorkspace(dir string) bool { return path.Dir(dir) == "apps" || path.Dir(dir) == "packages" }

// ReadJSON decodes a JSON file that may hold comments and trailing commas.
// A field of an unexpected type is left empty.
func (r *Repo) ReadJSON(name string, into any) error {
	text, err := r.readText(name)
	if err != nil {
		return err
	}
	if text, err = hujson.Standardize(append(text, '\n')); err == nil {
		err = json.Unmarshal(text, into)
	}
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !mistyped {
		return fmt.Errorf("%s is not valid JSON: %w", name, err)
	}
	return nil
}
