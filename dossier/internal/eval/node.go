package eval

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/source"
)

// nodeModules models what apps use to load a folder of routes. They see the repo's listed files only.
func (m *Machine) nodeModules() map[string]Value {
	files := natives(map[string]func(*Call) Value{
		"readdirSync": m.readDir, "readdir": m.withCallback(m.readDir),
		"statSync": m.stat, "lstatSync": m.stat, "stat": m.withCallback(m.stat), "lstat": m.withCallback(m.stat),
		"existsSync": onText(func(c *Call, name []string) Value {
			// What is not listed, such as a build folder, may exist all the same.
			if file := inRepo(name[0]); m.repo.Has(file) || len(m.repo.Under(file)) > 0 {
				return true
			}
			return &Unknown{Node: c.Node}
		}),
	})
	glob := natives(map[string]func(*Call) Value{"sync": m.glob, "globSync": m.glob, "glob": m.withCallback(m.glob)})
	glob.Native = m.withCallback(m.glob)
	paths := pathModule()
	return map[string]Value{
		"fs": files.Set("promises", files), "fs/promises": files, "fs-extra": files,
		"path": paths.Set("posix", paths), "path/posix": paths, "glob": glob, "fast-glob": glob, "lodash": m.lodash(),
		"url": natives(map[string]func(*Call) Value{
			"URL":           newURL,
			"fileURLToPath": onText(func(_ *Call, url []string) Value { return strings.TrimPrefix(url[0], "file://") }),
			"pathToFileURL": onText(func(_ *Call, name []string) Value { return fileURL(path.Join(virtualRoot, inRepo(name[0]))) }),
		}),
		"module": natives(map[string]func(*Call) Value{
			"createRequire": onText(func(_ *Call, url []string) Value { return m.require(&module{file: inRepo(url[0])}) }),
		}),
	}
}

// onText makes a function whose leading arguments must be known strings or URLs.
func onText(run func(c *Call, args []string) Value) func(*Call) Value {
	return func(c *Call) Value {
		combinations := 0
		var expand func(known []string) Value
		expand = func(known []string) Value {
			next := c.Arg(len(known))
			if url, ok := next.(*Object); ok && url.props["href"] != nil {
				next = url.props["href"].value
			}
			if _, isOptions := next.(*Object); len(known) > 0 && (isOptions || len(known) == len(c.Args)) {
				return run(c, known)
			}
			return each(next, func(option Value) Value {
				combinations++
				if text, ok := option.(string); ok && combinations < maxOptions*maxOptions && len(text) < maxStringBytes {
					return expand(append(slices.Clip(known), text))
				}
				return &Unknown{Node: c.Node}
			})
		}
		return expand(nil)
	}
}

func fileURL(name string) Value {
	href := "file://" + name
	return natives(map[string]func(*Call) Value{"toString": func(*Call) Value { return href }}).Set("href", href).Set("pathname", name)
}

func newURL(c *Call) Value {
	relative, isText := c.Arg(0).(string)
	base, _ := c.Arg(1).(string)
	if file, ok := strings.CutPrefix(base, "file://"); ok && isText {
		return fileURL(path.Join(path.Dir(file), relative))
	}
	return &Unknown{Node: c.Node}
}

func pathModule() *Object {
	return natives(map[string]func(*Call) Value{
		"join":      onText(func(_ *Call, parts []string) Value { return path.Join(parts...) }),
		"normalize": onText(func(_ *Call, name []string) Value { return path.Clean(name[0]) }),
		"dirname":   onText(func(_ *Call, name []string) Value { return path.Dir(name[0]) }),
		"extname":   onText(func(_ *Call, name []string) Value { return path.Ext(name[0]) }),
		"basename": onText(func(_ *Call, args []string) Value {
			return strings.TrimSuffix(path.Base(args[0]), strings.Join(args[1:], ""))
		}),
		"resolve": onText(func(_ *Call, parts []string) Value {
			resolved := virtualRoot
			for _, part := range parts {
				if path.IsAbs(part) {
					resolved = "/"
				}
				resolved = path.Join(resolved, part)
			}
			return resolved
		}),
		"relative": onText(func(c *Call, ends []string) Value {
			if rest, ok := strings.CutPrefix(ends[len(ends)-1]+"/", path.Clean(ends[0])+"/"); ok {
				return strings.TrimSuffix(rest, "/")
			}
			return &Unknown{Node: c.Node}
		}),
		"parse": onText(func(_ *Call, name []string) Value {
			base, ext := path.Base(name[0]), path.Ext(name[0])
			return (&Object{open: true}).Set("base", base).Set("ext", ext).Set("name", strings.TrimSuffix(base, ext)).
				Set("dir", strings.TrimSuffix(strings.TrimSuffix(name[0], base), "/"))
		}),
	}).Set("sep", "/")
}

func (m *Machine) withCallback(run func(*Call) Value) func(*Call) Value {
	return func(c *Call) Value {
		result := run(c)
		if callback := lastFunction(c.Args); callback != nil {
			m.Invoke(callback, &Call{Node: c.Node, Args: []Value{Null{}, result}})
		}
		return result
	}
}

func (m *Machine) entry(name string) *Object {
	isFile := m.repo.Has(name)
	return natives(map[string]func(*Call) Value{
		"isFile":      func(*Call) Value { return isFile },
		"isDirectory": func(*Call) Value { return !isFile },
	}).Set("name", path.Base(name)).Set("parentPath", path.Join(virtualRoot, path.Dir(name)))
}

func (m *Machine) stat(c *Call) Value {
	return onText(func(_ *Call, name []string) Value { return m.entry(inRepo(name[0])) })(c)
}

func (m *Machine) readDir(c *Call) Value {
	return onText(func(c *Call, args []string) Value {
		dir := inRepo(args[0])
		var names []string
		for _, file := range m.repo.Under(dir) {
			name := strings.TrimPrefix(file, dir+"/")
			if m.steps++; m.Get(c.Arg(1), "recursive", nil) != true {
				name, _, _ = strings.Cut(name, "/")
			}
			names = append(names, name)
		}
		if len(names) == 0 {
			return &Unknown{Node: c.Node}
		}
		list := texts(slices.Compact(names))
		if m.Get(c.Arg(1), "withFileTypes", nil) == true {
			for i, name := range list.Items {
				list.Items[i] = m.entry(path.Join(dir, name.(string)))
			}
		}
		return list
	})(c)
}

var alternatives = regexp.MustCompile(`\{[^{}]*\}|[@+]\([^()]*\)`)

func (m *Machine) glob(c *Call) Value {
	return onText(func(c *Call, args []string) Value {
		cwd, _ := m.Get(c.Arg(1), "cwd", nil).(string)
		base, absolute := inRepo(cwd), path.IsAbs(args[0])
		pattern := path.Join(base, args[0])
		if absolute {
			pattern = inRepo(args[0])
		}
		patterns := []string{pattern}
		if group := alternatives.FindString(pattern); group != "" {
			for _, choice := range strings.FieldsFunc(group, func(r rune) bool { return strings.ContainsRune("{},@+()|", r) }) {
				patterns = append(patterns, strings.Replace(pattern, group, choice, 1))
			}
		}
		var excluded []string
		if group := negation.FindStringSubmatch(pattern); group != nil {
			patterns = []string{strings.Replace(pattern, group[0], "*", 1)}
			for choice := range strings.SplitSeq(group[1], "|") {
				excluded = append(excluded, strings.Replace(pattern, group[0], choice, 1))
			}
		}
		var names []string
		for _, file := range m.repo.Files {
			matches := func(glob string) bool { return source.Match(glob, file) }
			if m.steps++; !slices.ContainsFunc(patterns, matches) || slices.ContainsFunc(excluded, matches) {
				continue
			}
			if absolute || m.Get(c.Arg(1), "absolute", nil) == true {
				names = append(names, path.Join(virtualRoot, file))
			} else if strings.HasPrefix(args[0], "./") {
				names = append(names, "./"+strings.TrimPrefix(file, base+"/"))
			} else {
				names = append(names, strings.TrimPrefix(file, base+"/"))
			}
		}
		if len(names) == 0 {
			return &Unknown{Node: c.Node}
		}
		return texts(names)
	})(c)
}

// negation is the !(a|b) of a glob.
var negation = regexp.MustCompile(`!\(([^()]*)\)`)
