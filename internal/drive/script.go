package drive

import (
	"embed"
	"encoding/json"
	"sync"

	"github.com/clonegate/clonegate/internal/drive/jsjoin"
)

//go:embed page/*.js
var pageScripts embed.FS

// ScriptURL is the name under which the driver's own code appears in stack traces.
const ScriptURL = "clonegate:driver"

var joinedScript = sync.OnceValue(func() string { return jsjoin.Join(pageScripts, "page/main.js") })

// script returns the code that goes into each document, or into the worker with the given ordinal.
func (p *Page) script(ordinal int) string {
	settings := p.config.Settings
	config, _ := json.Marshal(map[string]any{
		"virtual": p.virtual(), "plain": p.config.Plain, "stepsFrames": p.config.Browser.StepsFrames,
		"epoch": settings.Epoch, "seed": settings.Seed, "realCrypto": settings.RealCrypto, "ordinal": ordinal,
		"origin": p.origin,
	})
	return "globalThis.__clonegateConfig = " + string(config) + ";(() => {'use strict';\n" + joinedScript() + "})();\n//# sourceURL=" + ScriptURL
}
