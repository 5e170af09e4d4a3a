package pack

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/source"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/guard"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/sandbox"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/suite"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/vitest"
)

// writeManifest writes package.json: the app's own scripts and libraries, at exact versions.
func (p *Package) writeManifest() {
	app := cmp.Or(p.Repo.PackageOf("package.json"), &source.Package{})
	scripts := map[string]string{"test": "vitest run tests/visible"}
	for _, name := range []string{"dev", "start", "build", p.Settings.Script} {
		if script := app.Scripts[name]; script != "" {
			scripts[name] = sandbox.WithoutEnvFile(script)
			if masked := p.State.Evidence.Package; masked != nil && masked.Scripts[name] != "" {
				scripts[name] = sandbox.WithoutEnvFile(masked.Scripts[name])
			}
		}
	}
	if p.Settings.Script+p.Settings.Command == "" {
		scripts["start"] = map[bool]string{false: "node server.js", true: "next dev"}[app.Uses("next")]
	}
	var inexact []string
	dependencies, development := p.exactVersions(app.Dependencies, &inexact), p.exactVersions(app.DevDependencies, &inexact)
	maps.DeleteFunc(development, func(name, _ string) bool { return strings.HasPrefix(name, "@vitest/") })
	delete(dependencies, "vitest")
	for name, version := range vitest.Pinned() {
		if name == "vitest" || dependencies[name] == "" && development[name] == "" {
			development[name] = version
		}
	}
	if slices.Sort(inexact); len(inexact) > 0 {
		p.Warnings = append(p.Warnings, "Neither node_modules nor package-lock.json gives the version of "+strings.Join(inexact, ", ")+
			"; package.json has the lowest that the app allows, or its own specifier.")
	}
	p.files.JSON("package.json", struct {
		Name            string            `json:"name"`
		Private         bool              `json:"private"`
		Type            string            `json:"type,omitempty"`
		Scripts         map[string]string `json:"scripts"`
		Dependencies    map[string]string `json:"dependencies"`
		DevDependencies map[string]string `json:"devDependencies"`
	}{p.name() + "-rebuild", true, app.Type, scripts, dependencies, development})
}

func (p *Package) name() string {
	return cmp.Or(strings.Trim(notInName.ReplaceAllString(strings.ToLower(filepath.Base(p.State.Root)), "-"), "-"), "app")
}

var (
	versionRange = regexp.MustCompile(`^(?:[~^=v]|>=)?\s*(\d+)(?:\.(\d+|[x*]))?(?:\.(\d+|[x*]))?(-[\w.-]+)?$`)
	exactVersion = regexp.MustCompile(`^\d+\.\d+\.\d+(-[\w.-]+)?$`)
	urlUser      = regexp.MustCompile(`//[^/@]+@`)
)

func (p *Package) exactVersions(ranges map[string]string, inexact *[]string) map[string]string {
	type entry struct{ Version string }
	var lock struct{ Packages, Dependencies map[string]entry }
	readJSON := func(file string, into any) {
		text, _ := os.ReadFile(file)
		_ = json.Unmarshal(text, into)
	}
	readJSON(filepath.Join(p.State.Root, "package-lock.json"), &lock)
	versions := map[string]string{}
	for name, wanted := range ranges {
		var installed entry
		readJSON(filepath.Join(p.State.Root, "node_modules", name, "package.json"), &installed)
		installed.Version = cmp.Or(installed.Version, lock.Packages["node_modules/"+name].Version, lock.Dependencies[name].Version, exactVersion.FindString(wanted))
		if above := sandbox.InstalledAbove(p.State.Root); installed.Version == "" && above != "" {
			readJSON(filepath.Join(above, name, "package.json"), &installed)
		}
		if versions[name] = installed.Version; installed.Version != "" && !strings.ContainsAny(wanted, ":/") {
			continue
		}
		*inexact, versions[name] = append(*inexact, name), urlUser.ReplaceAllString(wanted, "//")
		if parts := versionRange.FindStringSubmatch(wanted); parts != nil {
			number := func(part string) string { return cmp.Or(strings.Trim(part, "x*"), "0") }
			versions[name] = parts[1] + "." + number(parts[2]) + "." + number(parts[3]) + parts[4]
		}
	}
	return versions
}

// AssetsFile lists the static files that were copied into a package.
const AssetsFile = "spec/assets-manifest.json"

// Asset is an entry of AssetsFile.
type Asset struct {
	Path   string `json:"path"`
	Bytes  int    `json:"bytes"`
	SHA256 string `json:"sha256"`
}

const maxAssetBytes = 50 << 20

var media = strings.Fields(".png .jpg .jpeg .gif .webp .avif .svg .ico .woff .woff2 .ttf .otf .eot .mp4 .webm .mp3 .wav .pdf")

func isAsset(name string) bool {
	lower := strings.ToLower(name)
	folders := strings.Split(lower, "/")
	reserved := slices.ContainsFunc(Locked, func(locked string) bool { return strings.EqualFold(locked, folders[0]) })
	if reserved || len(folders) == 1 || slices.ContainsFunc(folders, sandbox.IsPrivate) || folders[0][0] == '.' {
		return false
	}
	served := slices.Contains(folders[:min(2, len(folders)-1)], "public") && folders[0] != "app" || folders[0] == "static"
	return served || slices.Contains(media, path.Ext(lower)) && !source.IsTest(name) && folders[0] != "docs"
}

// copyAssets copies what a builder cannot write: pictures, fonts, and the files that are served as they are.
func (p *Package) copyAssets(root string) error {
	assets, seen := []Asset{}, map[string]bool{}
	for _, name := range p.Repo.Files {
		from := filepath.Join(p.State.Root, name)
		info, err := os.Lstat(from)
		if !isAsset(name) || err != nil || !info.Mode().IsRegular() {
			continue
		}
		if info.Size() > maxAssetBytes || seen[strings.ToLower(name)] {
			p.Warnings = append(p.Warnings, fmt.Sprintf("%s was not copied: it is over %d MiB, or differs from another asset only in letter case.", name, maxAssetBytes>>20))
			continue
		}
		content, err := os.ReadFile(from)
		if err = cmp.Or(err, suite.Files{name: content}.Write(root)); err != nil {
			return err
		}
		assets, seen[strings.ToLower(name)] = append(assets, Asset{name, len(content), guard.Hash(content)}), true
	}
	p.files.JSON(AssetsFile, map[string]any{"version": formatVersion, "assets": assets})
	return nil
}
