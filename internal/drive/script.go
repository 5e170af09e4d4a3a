package drive

import (
	"embed"
	"encoding/json"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"sync"
)

//go:embed page/*.js
var pageScripts embed.FS

// ScriptURL is the name under which the driver's own code appears in stack traces.
const ScriptURL = "clonegate:driver"

var joinedScript = sync.OnceValue(func() string { return JoinModules(pageScripts, "page/main.js") })

// script returns the code that goes into each document, or into the worker with the given ordinal.
func (t *tab) script(ordinal int) string {
	settings := t.config.Settings
	config, _ := json.Marshal(map[string]any{
		"virtual": t.virtual(), "plain": t.config.Plain, "randomByCaller": t.config.RandomByCaller, "stepsFrames": t.config.Browser.StepsFrames,
		"epoch": settings.Epoch, "seed": settings.Seed, "realCrypto": settings.RealCrypto, "ordinal": ordinal,
		"origin": t.origin,
	})
	return "globalThis.__clonegateConfig = " + string(config) + ";(() => {'use strict';\n" + joinedScript() + "})();\n//# sourceURL=" + ScriptURL
}

var (
	importLine = regexp.MustCompile(`(?m)^import .* from '\./(.+)';\r?$`)
	exportWord = regexp.MustCompile(`(?m)^export `)
)

// JoinModules returns the module at entry after all that it imports, with imports and exports taken out.
// The files are modules so that linters can check them, but a script that runs before a page's own cannot be one.
// Top-level names must be unique across the modules. files is embedded, so a missing one panics.
func JoinModules(files fs.FS, entry string) string {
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
