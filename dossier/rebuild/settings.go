package rebuild

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/dossier/internal/secrets"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/derive"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/inputs"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/pages"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/sandbox"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/suite"
	"github.com/clonegate/clonegate/internal/sys/textfile"
)

const madeUpSecret = "made-up-by-clonegate-for-these-tests"

// signingSecret finds variables for which any value will do, and without which an app cannot log anyone in.
var signingSecret = regexp.MustCompile(`\b(?:[A-Z_]*(?:JWT|TOKEN|SESSION|COOKIE|AUTH)[A-Z_]*(?:SECRET|_KEY)[A-Z_]*|SECRET(?:_?KEY)?)\b`)

// secretsOf returns the secret values of a configuration, and those that a request may have to hold.
func secretsOf(config sandbox.Config) (values []string, sendable []scenario.Secret) {
	values = secrets.InCommand(config.Command)
	if config.Database != nil {
		values = append(values, secrets.InCommand(config.Database.Start+" "+config.Database.Reset)...)
	}
	named := map[string]string{}
	maps.Copy(named, config.Env)
	for i, account := range config.Accounts {
		for _, field := range account {
			named[fmt.Sprintf("ACCOUNT_%d_%s", i+1, strings.ToUpper(field.Key))] = scenario.Spell(field.Value)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		if found := secrets.InVariable(name, named[name]); len(found) > 0 && !strings.HasPrefix(named[name], madeUpSecret) {
			values, sendable = append(values, found...), append(sendable, scenario.Secret{Name: name, Value: named[name]})
		}
	}
	return values, sendable
}

// shareSettings makes up the secrets that the app signs with, and fills in what the package gets of the configuration: all but its secrets.
func (s *study) shareSettings(source string) {
	s.settings.Script, s.settings.Env = sandbox.StartScript(s.manifest().Scripts), map[string]string{}
	for _, name := range signingSecret.FindAllString(source, -1) {
		s.settings.Env[name] = madeUpSecret
	}
	env := maps.Clone(s.settings.Env)
	for _, name := range slices.Sorted(maps.Keys(s.config.Env)) {
		if env[name] = s.config.Env[name]; len(secrets.InVariable(name, env[name])) == 0 {
			s.settings.Env[name] = env[name]
		} else if s.settings.Env[name] == "" {
			s.settings.Withheld = append(s.settings.Withheld, name)
		}
	}
	s.config.Env = env
	// A secret of the source, such as the password "postgres", is a plain word in a command.
	isPlain := func(name, command string) bool {
		if secrets.NewMasker(s.configSecrets).Mask(command) != command {
			s.settings.Withheld = append(s.settings.Withheld, name)
		}
		return !slices.Contains(s.settings.Withheld, name)
	}
	if isPlain("command", s.config.Command) {
		s.settings.Command = s.config.Command
	}
	if database := s.config.Database; database != nil && isPlain("database", database.Start+" "+database.Reset) {
		s.settings.Database = database
	}
}

// sentSecrets returns the secrets that the tests send, as NAME=value. The package gets a made-up value for each.
func (s *study) sentSecrets() (environ []string) {
	code := suite.Render("", s.tests)
	for _, secret := range s.secrets {
		if bytes.Contains(code, []byte("process.env['"+secret.Name+"']")) {
			environ = append(environ, secret.Name+"="+secret.Value)
			s.settings.Env[secret.Name], s.settings.Sent = madeUpSecret+"-"+strings.ToLower(secret.Name), append(s.settings.Sent, secret.Name)
			s.settings.Withheld = slices.DeleteFunc(s.settings.Withheld, func(name string) bool { return name == secret.Name })
		}
	}
	return environ
}

// readExamples gives each route the user's examples of it.
func (s *study) readExamples() error {
	for _, name := range s.config.Examples {
		text, err := textfile.Read(filepath.Join(s.state.Root, name), maxExampleBytes)
		examples, unreadable := inputs.ReadExamples(text)
		if err = cmp.Or(err, unreadable); err != nil {
			return fmt.Errorf("%s: %q in examples cannot be read: %w", sandbox.ConfigFile, name, err)
		}
		taken := false
		for _, example := range examples {
			// A collection or a document may leave the start of every path to a variable.
			fits := func(route *derive.Route, start string) bool {
				return route.Method == example.Method && pages.Fits(route.Path, start+strings.TrimSuffix(example.Path, "/"))
			}
			at := slices.IndexFunc(s.routes, func(route *derive.Route) bool {
				return fits(route, "") || fits(route, apiPrefix.FindString(route.Path))
			})
			if at >= 0 {
				s.routes[at].Inputs.Take(example)
				taken = true
			}
		}
		if !taken {
			return fmt.Errorf("%s: %q in examples would be ignored, because none of its requests fits a route; correct it, or leave it out", sandbox.ConfigFile, name)
		}
	}
	return nil
}

const maxExampleBytes = 256 << 20

var apiPrefix = regexp.MustCompile(`^(/api|/v\d+)*`)

// showsConfigSecret reports whether a file under dir holds a secret of the configuration. A word
// that the source has too, such as "password", is the page's own.
func (s *study) showsConfigSecret(dir string) (shows bool) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		content, _ := fs.ReadFile(os.DirFS(dir), name)
		shows = shows || slices.ContainsFunc(s.configSecrets, func(secret string) bool {
			return len(secret) >= 8 && bytes.Contains(content, []byte(secret)) && !strings.Contains(s.allText, strings.ToLower(secret))
		})
		return nil
	})
	return shows
}

// errLoginIgnored ends a run that would leave out every page behind the login without a word.
var errLoginIgnored = errors.New("the storage state would be ignored, because no page changes with it; " +
	"save one that is valid in a fresh copy of the app, or leave it out")

// checkSettings refuses a setting that would be ignored.
func (s *study) checkSettings() error {
	var pageRoutes []string
	for _, route := range s.routes {
		if route.Kind == dossier.KindPage {
			pageRoutes = append(pageRoutes, route.Path)
		}
	}
	if s.login.File != "" && len(pageRoutes) == 0 {
		return errors.New("the storage state would be ignored: only pages are visited with it, and the app has none; leave it out")
	}
	for _, page := range s.config.Pages {
		if !slices.ContainsFunc(pageRoutes, func(route string) bool { return pages.Fits(route, page) }) {
			return fmt.Errorf("%s: %q in pages would be ignored, because it fits no page route; correct it, or leave it out", sandbox.ConfigFile, page)
		}
	}
	return cmp.Or(s.config.CheckKeep(s.state.Root), s.readExamples())
}
