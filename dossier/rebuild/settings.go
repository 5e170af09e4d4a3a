package rebuild

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/dossier/internal/secrets"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/inputs"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/pages"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/sandbox"
)

const madeUpSecret = "made-up-by-clonegate-for-these-tests"

// signingSecret finds variables for which any value will do, and without which an app cannot log anyone in.
var signingSecret = regexp.MustCompile(`env(?:\.|\[['"])(\w*(?:JWT|TOKEN|SESSION|COOKIE|AUTH)\w*SECRET\w*)`)

func secretsOfVariable(name, value string) []string {
	if strings.HasPrefix(value, madeUpSecret) {
		return nil
	}
	return secrets.InVariable(name, value)
}

func secretsOf(config sandbox.Config) []string {
	values := secrets.InCommand(config.Command)
	for name, value := range config.Env {
		values = append(values, secretsOfVariable(name, value)...)
	}
	return values
}

// makeUpSecrets sets the variables for which any value will do: those that the app signs with,
// and the secrets that it compares a request with. Tests can then send them.
func (s *study) makeUpSecrets(source string) {
	standIns := map[string]string{}
	for name, value := range s.config.Env {
		if len(secretsOfVariable(name, value)) > 0 {
			standIns[name] = madeUpSecret + "-" + strings.ToLower(name)
		}
	}
	env := map[string]string{}
	for _, match := range signingSecret.FindAllStringSubmatch(source, -1) {
		env[match[1]] = madeUpSecret
	}
	maps.Copy(env, s.config.Env)
	for _, route := range s.state.Evidence.Routes {
		if len(standIns) == 0 {
			break
		}
		wanted := comparedWith(inputs.Read(s.repo, route, standIns))
		for name, standIn := range standIns {
			if slices.ContainsFunc(wanted, func(text string) bool { return strings.HasSuffix(text, standIn) }) {
				env[name] = standIn
			}
		}
	}
	s.config.Env = env
}

func comparedWith(route *inputs.Route) (texts []string) {
	for _, root := range route.Roots {
		for _, field := range root.Descendants() {
			for _, value := range slices.Concat(field.Choices, field.Known) {
				if text, ok := value.(string); ok {
					texts = append(texts, text)
				}
			}
		}
	}
	return texts
}

// shareSettings fills in what the package gets of the configuration, which is all but its secrets.
func (s *study) shareSettings(source string) {
	s.settings.Script, s.settings.Env = sandbox.StartScript(s.manifest().Scripts), map[string]string{}
	for name, value := range s.config.Env {
		if len(secretsOfVariable(name, value)) == 0 {
			s.settings.Env[name] = value
		} else {
			s.settings.Withheld = append(s.settings.Withheld, name)
		}
	}
	for _, match := range signingSecret.FindAllStringSubmatch(source, -1) {
		if s.settings.Env[match[1]] == "" {
			s.settings.Env[match[1]] = madeUpSecret
		}
	}
	s.settings.Withheld = slices.DeleteFunc(s.settings.Withheld, func(name string) bool { return s.settings.Env[name] != "" })
	slices.Sort(s.settings.Withheld)
	if s.masker.Mask(s.config.Command) == s.config.Command {
		s.settings.Command = s.config.Command
	} else {
		s.settings.Withheld = append(s.settings.Withheld, "command")
	}
}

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
	return s.config.CheckKeep(s.state.Root)
}
