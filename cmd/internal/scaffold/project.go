package scaffold

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/sys/textfile"
)

const maxPackageBytes = 1 << 20

// project is what the folder says of how its app is built and served.
type project struct {
	kind                            string
	install, build, command, folder string
	// advice is a comment on the build.
	advice string
}

type packageFile struct {
	Scripts, Dependencies, DevDependencies map[string]string
}

func (p packageFile) uses(name string) bool {
	return p.Dependencies[name]+p.DevDependencies[name] != ""
}

// manager is a package manager: how it installs, runs a script, passes flags on to one, and runs a package's program.
type manager struct{ lock, install, run, flags, exec string }

var managers = []manager{
	{"pnpm-lock.yaml", "pnpm install --frozen-lockfile", "pnpm run", " ", "pnpm exec"},
	{"yarn.lock", "yarn install --frozen-lockfile", "yarn run", " ", "yarn run"},
	{"bun.lock", "bun install --frozen-lockfile", "bun run", " ", "bunx"},
	{"package-lock.json", "npm ci", "npm run", " -- ", "npx"},
}

// managerOf looks up the folders too, as far as the repository's root, where a workspace keeps its lock file.
func managerOf(dir string) manager {
	for ; ; dir = filepath.Dir(dir) {
		if at := slices.IndexFunc(managers, func(m manager) bool { return exists(dir, m.lock) }); at >= 0 {
			return managers[at]
		}
		if exists(dir, ".git") || dir == filepath.Dir(dir) {
			return manager{"", "npm install", "npm run", " -- ", "npx"}
		}
	}
}

func exists(path ...string) bool {
	_, err := os.Lstat(filepath.Join(path...))
	return err == nil
}

func readPackage(dir string) (found packageFile, err error) {
	data, err := textfile.Read(filepath.Join(dir, "package.json"), maxPackageBytes)
	if !exists(dir, "package.json") {
		return found, nil
	}
	if err == nil && json.Unmarshal(data, &found) != nil {
		err = errors.New("package.json is not the JSON that npm reads; mend it, or give the app's URL")
	}
	return found, err
}

var endsInViteBuild = regexp.MustCompile(`\bvite build( [^&|;]*)?$`)

const turnMapsOn = "Have it write source maps, so that a cause names a line of your source."

func examine(dir string) (p project, err error) {
	pkg, err := readPackage(dir)
	if err != nil {
		return p, err
	}
	m := managerOf(dir)
	if pkg.Scripts["build"] != "" {
		p.build, p.advice = m.run+" build", turnMapsOn
	}
	if len(pkg.Dependencies)+len(pkg.DevDependencies) > 0 {
		p.install = m.install
	}
	switch {
	case pkg.uses("next"):
		p.kind, p.command = "a Next.js app", m.exec+" next start --hostname 127.0.0.1 --port $PORT"
		p.build, p.advice = cmp.Or(p.build, m.exec+" next build"), "Set productionBrowserSourceMaps in next.config, so that a cause names a line of your source."
	case pkg.uses("vite"):
		p.kind, p.command = "a Vite app", m.exec+" vite preview --host 127.0.0.1 --port $PORT --strictPort"
		if p.build == "" || endsInViteBuild.MatchString(strings.TrimSpace(pkg.Scripts["build"])) {
			p.build = map[bool]string{true: m.exec + " vite build ", false: p.build + m.flags}[p.build == ""] + "--sourcemap"
			p.advice = "Source maps let a cause name a line of your source. Build again before you deploy, if they must not be public."
		}
	case pkg.uses("react-scripts"):
		p.kind, p.folder, p.advice = "a Create React App project", "build", ""
	default:
		return p.withStaticFolder(dir, pkg, m)
	}
	return p, nil
}

func (p project) withStaticFolder(dir string, pkg packageFile, m manager) (project, error) {
	built, written := []string{"dist", "build", "out", "_site"}, []string{".", "public", "www", "site", "docs"}
	if p.build == "" {
		built, written = written, built
	}
	folders := slices.Concat(built, written)
	at := slices.IndexFunc(folders, func(folder string) bool { return exists(dir, folder, "index.html") })
	switch isServer := slices.ContainsFunc([]string{"express", "fastify", "koa", "hono"}, pkg.uses); {
	case pkg.Scripts["start"] != "" && (isServer || at < 0):
		p.kind, p.command = "an app with a start script, which must listen on $PORT", m.run+" start"
	case at >= 0:
		p.kind, p.folder = "a static site", folders[at]
	default:
		return p, fmt.Errorf("found no Vite or Next.js app, start script or index.html in %s; build the app first, or start it yourself and give its URL", dir)
	}
	return p, nil
}
