package source

import (
	"path"
	"slices"
	"strings"
)

// ignoreRule is one line of a .gitignore file.
type ignoreRule struct {
	base             string   // the file's folder with a final slash, or ""
	segments         []string // one segment matches a name at any depth, unless anchored
	anchored         bool
	negated, dirOnly bool
}

type ignoreRules []ignoreRule

func parseIgnore(dir, text string) ignoreRules {
	var rules ignoreRules
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if trimmed := strings.TrimRight(line, " "); strings.HasSuffix(trimmed, `\`) && trimmed != line {
			line = trimmed + " "
		} else {
			line = trimmed
		}
		if line == "" || line[0] == '#' {
			continue
		}
		rule := ignoreRule{}
		if dir != "." {
			rule.base = dir + "/"
		}
		line, rule.negated = strings.CutPrefix(line, "!")
		line, rule.dirOnly = strings.CutSuffix(line, "/")
		rule.anchored = strings.Contains(line, "/")
		rule.segments = strings.Split(strings.ReplaceAll(strings.TrimPrefix(line, "/"), "[!", "[^"), "/")
		rules = append(rules, rule)
	}
	return rules
}

func ignoreFolder(dir string) ignoreRule {
	return ignoreRule{segments: strings.Split(dir, "/"), anchored: true, dirOnly: true}
}

// ignores applies git's rule that the last matching line decides.
func (rules ignoreRules) ignores(name string, isDir bool) bool {
	base := path.Base(name)
	for _, rule := range slices.Backward(rules) {
		if rule.dirOnly && !isDir {
			continue
		}
		if rule.anchored && matchSegments(rule.segments, strings.Split(strings.TrimPrefix(name, rule.base), "/")) ||
			!rule.anchored && matchName(rule.segments[0], base) {
			return !rule.negated
		}
	}
	return false
}

func matchName(pattern, name string) bool {
	if !strings.ContainsAny(pattern, `*?[\`) {
		return pattern == name
	}
	matched, _ := path.Match(pattern, name)
	return matched
}

// Match reports whether name matches a glob, in which ** stands for any number of folders.
func Match(glob, name string) bool {
	return matchSegments(strings.Split(glob, "/"), strings.Split(name, "/"))
}

// matchSegments backtracks to the last ** only, which keeps it quadratic at worst.
func matchSegments(pattern, name []string) bool {
	p, n, star, resume := 0, 0, -1, 0
	for n < len(name) {
		switch {
		case p < len(pattern) && pattern[p] == "**":
			if p == len(pattern)-1 {
				return true
			}
			star, resume = p, n
			p++
		case p < len(pattern) && matchName(pattern[p], name[n]):
			p, n = p+1, n+1
		case star >= 0:
			resume++
			p, n = star+1, resume
		default:
			return false
		}
	}
	return p == len(pattern)
}

// GitIgnore answers as the .gitignore files under a folder do. It reads each one once.
type GitIgnore struct {
	Root  string
	rules map[string]ignoreRules
}

// Ignores reports whether a file, or a folder that it is in, is ignored. name has forward slashes.
func (g *GitIgnore) Ignores(name string) bool {
	for isDir := false; name != "."; name, isDir = path.Dir(name), true {
		if g.rulesIn(path.Dir(name)).ignores(name, isDir) {
			return true
		}
	}
	return false
}

func (g *GitIgnore) rulesIn(dir string) ignoreRules {
	rules, read := g.rules[dir]
	if read {
		return rules
	}
	if dir != "." {
		rules = slices.Clip(g.rulesIn(path.Dir(dir)))
	}
	if text, err := (&Repo{Root: g.Root}).readText(path.Join(dir, ".gitignore")); err == nil {
		rules = append(rules, parseIgnore(dir, string(text))...)
	}
	if g.rules == nil {
		g.rules = map[string]ignoreRules{}
	}
	g.rules[dir] = rules
	return rules
}
