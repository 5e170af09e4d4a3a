package sandbox

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/source"
)

var (
	buildOutput = regexp.MustCompile(`(^|[\s/=])(dist|build|out)(/|\s|$)|\bnext start\b|\bpm2\b`)
	envFile     = regexp.MustCompile(`\s--env-file[= ]\S+`)
	watcher     = regexp.MustCompile(`\b(tsx) watch\b|\b(node) --watch(\s|$)`)
	turbopack   = regexp.MustCompile(`\s--turbo(pack)?\b`)
	nodemon     = regexp.MustCompile(`\bnodemon (\S+\.[cm]?js)$`)
)

// StartScript names the script that runs the app from its source, so that a change to the
// source is a change to what runs. It is "" when there is none.
func StartScript(scripts map[string]string) string {
	for _, name := range []string{"start", "dev", "start:dev", "develop", "serve", "server"} {
		if script := scripts[name]; script != "" && !buildOutput.MatchString(script) {
			return name
		}
	}
	for _, name := range []string{"start", "dev"} {
		if scripts[name] != "" {
			return name
		}
	}
	return ""
}

// NeedsBuild reports whether a script runs what the build script makes.
func NeedsBuild(scripts map[string]string, name string) bool {
	return scripts["build"] != "" && buildOutput.MatchString(scripts[name])
}

// WithoutEnvFile takes --env-file out of a script: Node stops when that file is missing.
func WithoutEnvFile(script string) string { return envFile.ReplaceAllString(script, "") }

func startCommand(root string, manifest *source.Package) (string, error) {
	name := StartScript(manifest.Scripts)
	if name == "" {
		if manifest.Uses("next") {
			return "next dev", nil
		}
		for _, main := range []string{cmp.Or(manifest.Main, "server.js"), "server.js", "index.js", "app.js"} {
			if _, err := os.Stat(filepath.Join(root, main)); err == nil && !strings.ContainsAny(main, "\"$`\\") {
				return `node "` + main + `"`, nil
			}
		}
		return "", errors.New(`package.json has no start or dev script; give "command" in ` + ConfigFile)
	}
	// A watcher would restart the app whenever it writes a data file.
	command := watcher.ReplaceAllString(WithoutEnvFile(manifest.Scripts[name]), "$1$2$3")
	command = nodemon.ReplaceAllString(command, "node $1")
	// Turbopack's dev server takes several times as long over each request, and there are thousands.
	command = turbopack.ReplaceAllString(command, "")
	if before := manifest.Scripts["pre"+name]; before != "" {
		command = before + " && " + command
	}
	if NeedsBuild(manifest.Scripts, name) {
		command = manifest.Scripts["build"] + " && " + command
	}
	return command, nil
}
