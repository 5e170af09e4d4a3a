package drive

import (
	"embed"
	"encoding/json"
	"regexp"
	"strings"
	"sync"
)

//go:embed page/*.js
var pageScripts embed.FS

// ScriptURL is the name under which the driver's own code appears in stack traces.
const ScriptURL = "clonegate:driver"

var (
	importLine = regexp.MustCompile(`(?m)^import .* from '\./(.+)';\r?$`)
	exportWord = regexp.MustCompile(`(?m)^export `)
)

// joinedScript is main.js after all that it imports. The files are modules so that
// linters can check them, but a script that runs before the page's own cannot be one.
var joinedScript = sync.OnceValue(func() string {
	var joined strings.Builder
	added := map[string]bool{}
	var add func(name string)
	add = func(name string) {
		if added[name] {
			return
		}
		added[name] = true
		source, err := pageScripts.ReadFile("page/" + name)
		if err != nil {
			panic(err)
		}
		for _, match := range importLine.FindAllSubmatch(source, -1) {
			add(string(match[1]))
		}
		joined.Write(exportWord.ReplaceAll(importLine.ReplaceAll(source, nil), nil))
	}
	add("main.js")
	return joined.String()
})

// script returns the code that goes into each document, or into the worker with the given ordinal.
func (p *Page) script(ordinal int) string {
	settings := p.config.Settings
	config, _ := json.Marshal(map[string]any{
		"virtual": p.virtual(), "plain": p.config.Plain, "stepsFrames": p.config.Browser.StepsFrames, "visible": p.config.Visible,
		"epoch": settings.Epoch, "seed": settings.Seed, "realCrypto": settings.RealCrypto, "ordinal": ordinal,
		"origin": p.origin, "marks": append([]string{}, p.config.Marks...),
	})
	return "globalThis.__clonegateConfig = " + string(config) + ";(() => {'use strict';\n" + joinedScript() + "})();\n//# sourceURL=" + ScriptURL
}
