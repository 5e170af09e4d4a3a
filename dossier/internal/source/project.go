package source

import (
	"path"
	"strings"
)

// project is what a tsconfig.json or jsconfig.json says about paths. All are from the repo's root.
type project struct {
	baseURL, outDir string
	paths           map[string][]string
	pathsDir        string
}

// maxExtends ends a chain of configs that extend one another.
const maxExtends = 8

func (r *Repo) projectOf(dir string) *project {
	if known, ok := r.projects.Load(dir); ok {
		return known.(*project)
	}
	found := &project{}
	switch {
	case r.Has(path.Join(dir, "tsconfig.json")):
		found = r.readProject(path.Join(dir, "tsconfig.json"), 0)
	case r.Has(path.Join(dir, "jsconfig.json")):
		found = r.readProject(path.Join(dir, "jsconfig.json"), 0)
	case dir != path.Dir(dir):
		found = r.projectOf(path.Dir(dir))
	}
	r.projects.Store(dir, found)
	return found
}

func (r *Repo) readProject(name string, depth int) *project {
	var config struct {
		Extends         any
		References      []struct{ Path string }
		CompilerOptions struct {
			BaseURL *string
			OutDir  string
			Paths   map[string][]string
		}
	}
	merged := &project{}
	if depth > maxExtends || r.ReadJSON(name, &config) != nil {
		return merged
	}
	dir := path.Dir(name)
	for _, parent := range stringsIn(config.Extends) {
		if strings.HasPrefix(parent, ".") {
			merged.overlay(r.readProject(path.Join(dir, strings.TrimSuffix(parent, ".json")+".json"), depth+1))
		}
	}
	own := &project{paths: config.CompilerOptions.Paths, pathsDir: dir}
	if base := config.CompilerOptions.BaseURL; base != nil {
		own.baseURL = path.Join(dir, *base)
	}
	if out := config.CompilerOptions.OutDir; out != "" {
		own.outDir = path.Join(dir, out)
	}
	merged.overlay(own)
	// A solution-style config keeps its paths in the configs that it refers to.
	for _, reference := range config.References {
		if merged.paths == nil && depth == 0 && strings.HasSuffix(reference.Path, ".json") {
			merged.overlay(r.readProject(path.Join(dir, reference.Path), 1))
		}
	}
	return merged
}

func (p *project) overlay(over *project) {
	if over.baseURL != "" {
		p.baseURL = over.baseURL
	}
	if over.outDir != "" {
		p.outDir = over.outDir
	}
	if over.paths != nil {
		p.paths, p.pathsDir = over.paths, over.pathsDir
	}
}
