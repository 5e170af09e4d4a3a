package shellscan

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/pattern"
)

// maxFound bounds find's walk. Past it, the starting folder stands for all that is in it.
const maxFound = 3000

// find walks the real tree, so that `find . -name '*.log' -delete` writes only the logs.
func (s *shell) find(args []string) string {
	for len(args) > 0 && among(args[0], "-L -H -P") {
		args = args[1:]
	}
	end := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") || arg == "(" || arg == "!" })
	if end < 0 {
		end = len(args)
	}
	search := &search{shell: s, expression: args[end:], maxDepth: maxFound, patterns: map[string]*regexp.Regexp{}}
	for _, root := range orHere(args[:end]) {
		base, seen := s.locate(root)[0], 0
		if strings.Contains(base, Unknown) || !filepath.IsAbs(base) {
			search.visit(root, nil)
			continue
		}
		err := filepath.WalkDir(base+"/", func(path string, entry fs.DirEntry, err error) error {
			if seen++; err != nil || seen > maxFound {
				return fs.ErrInvalid
			}
			name, depth := root, 0
			if relative, _ := filepath.Rel(base, path); relative != "." {
				name, depth = strings.TrimSuffix(root, "/")+"/"+relative, 1+strings.Count(relative, "/")
			}
			if depth <= search.maxDepth {
				search.visit(name, entry)
			}
			if entry.IsDir() && (search.pruned || depth >= search.maxDepth || depth > 0 && among(entry.Name(), "node_modules .git .next")) {
				return fs.SkipDir
			}
			return nil
		})
		if err != nil {
			search.visit(root, nil)
		}
	}
	return lines(search.printed)
}

// search evaluates find's expression. A test that it does not know is taken to hold.
type search struct {
	*shell
	expression []string
	maxDepth   int
	patterns   map[string]*regexp.Regexp
	printed    []string

	left          []string
	path          string
	entry         fs.DirEntry // nil stands for any file under path
	pruned, acted bool
}

func (f *search) visit(path string, entry fs.DirEntry) {
	f.left, f.path, f.entry, f.pruned, f.acted = f.expression, path, entry, false, false
	if f.or(true, false) && !f.acted {
		f.printed = append(f.printed, path)
	}
}

func (f *search) next() string {
	word := first(f.left, "")
	f.left = rest(f.left)
	return word
}

// or, and and test read on even when not live, and act only when live.
func (f *search) or(live, negated bool) bool {
	holds := f.and(live, negated)
	for among(first(f.left, ""), "-o -or ,") {
		f.next()
		holds = f.and(live && (!holds || f.entry == nil), negated) || holds
	}
	return holds
}

func (f *search) and(live, negated bool) bool {
	holds := true
	for len(f.left) > 0 && !among(f.left[0], "-o -or , )") {
		holds = f.test(live && holds, negated) && holds
	}
	return holds
}

func (f *search) test(live, negated bool) bool {
	switch word := f.next(); word {
	case "!", "-not":
		return !f.test(live, !negated)
	case "(":
		defer f.next()
		return f.or(live, negated)
	case "-name", "-iname", "-path", "-ipath", "-wholename":
		glob, subject := f.next(), f.path
		if f.entry == nil {
			return !negated
		}
		if word == "-name" || word == "-iname" {
			subject = filepath.Base(subject)
		}
		return f.matches(glob, subject)
	case "-type":
		if kind := f.next(); f.entry != nil && among(kind, "f d") {
			return f.entry.IsDir() == (kind == "d")
		}
	case "-maxdepth":
		if depth, err := strconv.Atoi(f.next()); err == nil {
			f.maxDepth = depth
		}
	case "-prune":
		f.pruned = f.pruned || live
	case "-fprint", "-fprint0", "-fprintf", "-fls":
		f.write("find "+word, f.next())
	case "-print", "-print0", "-delete", "-exec", "-execdir", "-ok", "-okdir":
		f.act(word, live)
	}
	return !negated
}

func (f *search) act(action string, live bool) {
	f.acted = true
	var command []string
	if strings.HasPrefix(action, "-exec") || strings.HasPrefix(action, "-ok") {
		for word := f.next(); !among(word, "; +") && len(f.left) > 0; word = f.next() {
			command = append(command, word)
		}
	}
	switch {
	case !live:
	case action == "-delete":
		// -delete removes a folder only once it is empty.
		f.record("find -delete", f.entry != nil, []string{f.path})
	case command != nil:
		f.forEachPath(command, "{}", []string{f.path})
	default:
		f.printed = append(f.printed, f.path)
	}
}

func (f *search) matches(glob, subject string) bool {
	if f.patterns[glob] == nil {
		source, err := pattern.Regexp(glob, pattern.EntireString|pattern.NoGlobCase)
		if err != nil {
			return true
		}
		if f.patterns[glob], err = regexp.Compile(source); err != nil {
			return true
		}
	}
	return f.patterns[glob].MatchString(subject)
}
