// Package jsjoin joins JavaScript modules into one script. The files are modules so that
// linters can check them, but a script that runs before a page's own cannot be one.
package jsjoin

import (
	"io/fs"
	"path"
	"regexp"
	"strings"
)

var (
	importLine = regexp.MustCompile(`(?m)^import .* from '\./(.+)';\r?$`)
	exportWord = regexp.MustCompile(`(?m)^export `)
)

// Join returns the module at entry after all that it imports, with imports and exports taken out.
// Top-level names must be unique across the modules. files is embedded, so a missing one panics.
func Join(files fs.FS, entry string) string {
	var joined strings.Builder
	added := map[string]bool{}
	var add func(name string)
	add = func(name string) {
		if added[name] {
			return
		}
		added[name] = true
		source, err := fs.ReadFile(files, name)
		if err != nil {
			panic(err)
		}
		for _, match := range importLine.FindAllSubmatch(source, -1) {
			add(path.Join(path.Dir(name), string(match[1])))
		}
		joined.Write(exportWord.ReplaceAll(importLine.ReplaceAll(source, nil), nil))
	}
	add(entry)
	return joined.String()
}
