// Package suite writes scenarios as black-box vitest files, and runs them one at a time for the mutation check.
package suite

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/sandbox"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/vitest"
)

//go:embed support check vitest.config.mjs
var scripts embed.FS

// SettingsFile holds Settings in a package.
const SettingsFile = "tests/support/settings.json"

// Settings tell the tests how to start the app when APP_URL is unset.
type Settings struct {
	Version int `json:"version"`
	// Command, unless empty, is used in place of the npm script.
	Command  string            `json:"command,omitempty"`
	Script   string            `json:"script"`
	Env      map[string]string `json:"env"`
	Database *sandbox.Database `json:"database,omitempty"`
	// Sent names the variables of Env that the tests send.
	Sent []string `json:"sent,omitempty"`
	// Ready is a path that answers 503 while the app is starting, if any does.
	Ready string `json:"ready,omitempty"`
	// Withheld names the variables, or the command, that were left out because they hold secrets.
	Withheld []string `json:"withheld,omitempty"`
	// Warm are paths that a dev server is asked for before the first test.
	Warm []string `json:"warm"`
}

// SettingsVersion is the version of Settings that this build writes.
const SettingsVersion = 1

// Files holds a folder's content by path, with forward slashes.
type Files map[string][]byte

// Write puts the files under root.
func (f Files) Write(root string) error {
	for name, content := range f {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
			return err
		}
	}
	return nil
}

// JSON adds a file that holds a value.
func (f Files) JSON(name string, value any) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	f[name] = []byte(text.String())
}

func script(name string) []byte {
	content, err := scripts.ReadFile(name)
	if err != nil {
		panic(err)
	}
	return content
}

// Support returns the files that the tests need beside them.
func Support(settings Settings) Files {
	files := Files{vitest.ConfigFile: script(vitest.ConfigFile)}
	names, _ := fs.Glob(scripts, "support/*.js")
	for _, name := range names {
		files["tests/"+name] = script(name)
	}
	settings.Version, settings.Warm = SettingsVersion, append([]string{}, settings.Warm...)
	files.JSON(SettingsFile, settings)
	return files
}

// Render writes a test file. note is a line for its top.
func Render(note string, scenarios []*scenario.Scenario) []byte {
	var tests strings.Builder
	helpers := map[string]bool{}
	for _, s := range scenarios {
		w := &writer{helpers: helpers}
		fmt.Fprintf(&tests, "\ntest(%s, async (app) => {\n%s});\n", quote(s.Name), indent(w.scenario(s)))
	}
	var imported []string
	for _, helper := range []string{"jwt", "jwtValidFor", "listing", "present", "time", "uuid"} {
		if helpers[helper] {
			imported = append(imported, helper)
		}
	}
	matchers := ""
	if len(imported) > 0 {
		matchers = "{ " + strings.Join(imported, ", ") + " } from "
	}
	return fmt.Appendf(nil, "// %s\nimport { expect } from 'vitest';\nimport %s'../support/matchers.js';\nimport { test } from '../support/test.js';\n%s",
		lineBreak.ReplaceAllString(note, " "), matchers, tests.String())
}

// Steps writes a scenario's requests and assertions, as they are in its test.
func Steps(s *scenario.Scenario) string { return (&writer{helpers: map[string]bool{}}).scenario(s) }

var lineBreak = regexp.MustCompile(`[\p{Cc}\p{Zl}\p{Zp}]`)

func indent(code string) string {
	var out strings.Builder
	for line := range strings.Lines(code) {
		if line != "\n" {
			out.WriteString("  ")
		}
		out.WriteString(line)
	}
	return out.String()
}
