package source

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

// Resolve returns the repo's file that specifier means when the file from imports it.
// It returns false for a dependency, a built-in module and a file that is missing.
func (r *Repo) Resolve(from, specifier string) (string, bool) {
	if IsRelative(specifier) {
		target := path.Join(path.Dir(from), specifier)
		if base := path.Base(specifier); strings.HasSuffix(specifier, "/") || base == "." || base == ".." {
			return r.resolveFolder(target)
		}
		return r.ResolvePath(target, path.Ext(from))
	}
	for _, candidate := range r.aliased(from, specifier) {
		if found, ok := r.ResolvePath(candidate, path.Ext(from)); ok && found != from {
			return found, true
		}
	}
	return "", false
}

// IsRelative reports whether specifier starts from the importing file's folder.
func IsRelative(specifier string) bool {
	return specifier == "." || specifier == ".." || strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../")
}

var typedTwins = map[string][]string{".js": {".ts", ".tsx"}, ".jsx": {".tsx"}, ".mjs": {".mts"}, ".cjs": {".cts"}}

// ResolvePath finds the module at a path from the repo's root, which may lack its extension or be a
// folder. Among files that differ only in their extension, it takes the preferred one.
func (r *Repo) ResolvePath(target, preferred string) (string, bool) {
	if found, ok := r.resolveFile(target, preferred); ok {
		return found, true
	}
	return r.resolveFolder(target)
}

func (r *Repo) resolveFile(target, preferred string) (string, bool) {
	ext := path.Ext(target)
	var candidates []string
	for _, twin := range typedTwins[ext] {
		candidates = append(candidates, strings.TrimSuffix(target, ext)+twin)
	}
	if strings.Contains(preferred, "ts") {
		candidates = append(candidates, target)
	} else {
		candidates = slices.Insert(candidates, 0, target)
	}
	for _, added := range slices.Concat([]string{preferred}, syntax.Extensions, []string{".json"}) {
		candidates = append(candidates, target+added)
	}
	if i := slices.IndexFunc(candidates, r.Has); i >= 0 {
		return candidates[i], true
	}
	// An app written on Windows or macOS runs there with the wrong letter case in an import.
	for _, candidate := range candidates {
		if name, ok := r.byLowerCase[strings.ToLower(candidate)]; ok && len(r.Under(target)) == 0 {
			return name, true
		}
	}
	return "", false
}

func (r *Repo) resolveFolder(dir string) (string, bool) {
	if pkg := r.PackageOf(path.Join(dir, "package.json")); pkg != nil && pkg.Dir == dir && pkg.Main != "" {
		if found, ok := r.resolveFile(path.Join(dir, pkg.Main), ""); ok {
			return found, true
		}
	}
	return r.resolveFile(path.Join(dir, "index"), "")
}

// aliased lists where a bare specifier may point, most certain first.
func (r *Repo) aliased(from, specifier string) []string {
	var candidates []string
	add := func(dir string, targets ...string) {
		for _, target := range targets {
			candidates = append(candidates, path.Join(dir, target))
		}
	}
	project := r.projectOf(path.Dir(from))
	add(cmp.Or(project.baseURL, project.pathsDir), mapped(project.paths, specifier)...)
	own := cmp.Or(r.PackageOf(from), &Package{Dir: "."})
	add(own.Dir, mapped(own.Imports, specifier)...)
	for _, alias := range slices.Backward(slices.Sorted(maps.Keys(own.ModuleAliases))) {
		if rest, ok := cutModule(specifier, alias); ok {
			add(own.Dir, own.ModuleAliases[alias]+rest)
		}
	}
	for _, pkg := range r.packages {
		if rest, ok := cutModule(specifier, pkg.Name); ok && pkg != own {
			if exports, ok := pkg.Exports.(map[string]any); ok {
				add(pkg.Dir, mapped(exports, "."+rest)...)
			} else if rest == "" {
				add(pkg.Dir, stringsIn(pkg.Exports)...)
			}
			add(pkg.Dir, "."+rest, "src"+rest)
		}
	}
	first, rest, nested := strings.Cut(specifier, "/")
	if own.Uses(first) || nested && own.Uses(first+"/"+strings.Split(rest, "/")[0]) {
		return candidates
	}
	if project.baseURL != "" {
		add(project.baseURL, specifier)
	}
	// Bundler settings and NODE_PATH are code or environment, so their usual values stand in for them.
	if first == "@" || first == "~" {
		add(own.Dir, "src/"+rest, rest)
	} else if nested && !strings.Contains(first, ":") {
		bare := strings.TrimLeft(specifier, "@~")
		add(own.Dir, bare, "src/"+bare)
	}
	return candidates
}

func cutModule(specifier, name string) (string, bool) {
	rest, ok := strings.CutPrefix(specifier, name)
	return rest, ok && name != "" && (rest == "" || rest[0] == '/')
}

// mapped looks specifier up in a table whose keys may hold one *. The longest prefix wins.
func mapped[T any](table map[string]T, specifier string) []string {
	if exact, ok := table[specifier]; ok {
		return stringsIn(exact)
	}
	var targets []string
	longest := -1
	for _, key := range slices.Sorted(maps.Keys(table)) {
		prefix, suffix, wild := strings.Cut(key, "*")
		rest, starts := strings.CutPrefix(specifier, prefix)
		middle, ends := strings.CutSuffix(rest, suffix)
		if wild && starts && ends && len(prefix) > longest {
			longest, targets = len(prefix), nil
			for _, target := range stringsIn(table[key]) {
				targets = append(targets, strings.Replace(target, "*", middle, 1))
			}
		}
	}
	return targets
}

// stringsIn flattens a string, a list or a map of export conditions.
func stringsIn(value any) []string {
	var found []string
	switch value := value.(type) {
	case string:
		return []string{value}
	case []string:
		return value
	case []any:
		for _, item := range value {
			found = append(found, stringsIn(item)...)
		}
	case map[string]any:
		for _, condition := range []string{"source", "development", "node", "import", "require", "default"} {
			found = append(found, stringsIn(value[condition])...)
		}
	}
	return found
}
