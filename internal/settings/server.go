package settings

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/sys/wording"
	"github.com/clonegate/clonegate/internal/sys/yamlfile"
	"github.com/clonegate/clonegate/internal/traffic/mask"
)

// PasswordVar is the environment variable that holds User's password.
const PasswordVar = "CLONEGATE_PASSWORD"

// Server says how to deal with an app that has accounts and data of its own.
type Server struct {
	// User is the account with which each side's sign-in form is filled.
	User string
	// AgainstStorageState is the copy's StorageState, where it needs its own.
	AgainstStorageState string
	// Before each journey, ResetCommand is run, Reset is called with the side's URL, and ResetURL is posted to.
	ResetURL, ResetCommand string
	Reset                  func(ctx context.Context, url string) error `json:"-"`
	// Handler makes the app anew for each journey, in place of a server.
	Handler  func() http.Handler `json:"-"`
	Masks    []mask.Mask
	Variants []Variant
	// VolatileBodyFields name the fields of a request's body whose values are not compared.
	VolatileBodyFields []string
}

// Variant is another state of the app, in which it is explored and checked as well.
type Variant struct {
	Name string
	// Cookies and LocalStorage are set for the app's own origin before it loads.
	Cookies, LocalStorage map[string]string
	Locale                string
	// Stubs has, for requests such as "GET /api/cart", the file that answers them.
	Stubs map[string]string
	// User signs in in place of the run's own, with the password in the environment variable PasswordEnv, or else in CLONEGATE_PASSWORD.
	User, PasswordEnv string
}

// goOnly is the form of a setting that has only its Go option.
const goOnly = AsArgument << 1

// A server with state.
var (
	User = add(Setting{Key: "user", For: judging | Record, As: everywhere, Help: "sign in with this `name`, and the password in " + PasswordVar},
		text(), func(v *Values) *string { return &v.User })
	AgainstStorageState = add(Setting{Key: "againstStorageState", For: Gate, As: everywhere, Help: "the copy's own sign-in, as a `file` that Playwright saved"},
		file(), func(v *Values) *string { return &v.AgainstStorageState })
	ResetURL = add(Setting{Key: "resetUrl", Go: "ResetURL", For: judging | Record, As: everywhere, Help: "before each journey, POST to this `path` on the side"},
		ownPath(), func(v *Values) *string { return &v.ResetURL })
	ResetCommand = add(Setting{Key: "resetCommand", For: judging | Record, RunsCode: true, Help: "before each journey, run this `command` with the side's URL in CLONEGATE_URL"},
		text(), func(v *Values) *string { return &v.ResetCommand })
	Reset = add(Setting{Key: "reset", For: judging | Record, As: goOnly},
		kind[func(context.Context, string) error]{}, func(v *Values) *func(context.Context, string) error { return &v.Reset })
	Handler = add(Setting{Key: "handler", For: Record | Check | Accept, As: goOnly},
		kind[func() http.Handler]{}, func(v *Values) *func() http.Handler { return &v.Handler })
	Masks = add(Setting{Key: "masks", Go: "Mask", For: judging | Record | Audit, As: AsKey, Adds: true, Help: "text that varies, and that gets one fixed value on both sides"},
		masks(), func(v *Values) *[]mask.Mask { return &v.Masks })
	Variants = add(Setting{Key: "variants", For: judging | Record | Audit, As: AsKey, Adds: true, Help: "other states of the app, each explored and checked as well"},
		variants(), func(v *Values) *[]Variant { return &v.Variants })
	VolatileBodyFields = add(Setting{Key: "volatileBodyFields", Flag: "volatile-body-field", For: driven, As: everywhere, Adds: true, Help: "ignore the value of the `field` with this name in what is sent"},
		names(), func(v *Values) *[]string { return &v.VolatileBodyFields })
)

// inServer is true for the settings that Server holds.
func inServer(s *Setting) bool {
	return slices.Contains([]string{"user", "againstStorageState", "resetUrl", "resetCommand", "reset", "handler", "masks", "variants"}, s.Key)
}

// secretVar keeps a config, a baseline or an archive from having any other variable typed into a page.
var secretVar = regexp.MustCompile(`^CLONEGATE_\w+$`)

func checkSecretVar(name string) error {
	if !secretVar.MatchString(name) {
		return fmt.Errorf("takes a secret from %.60q; name an environment variable that begins with CLONEGATE_", name)
	}
	return nil
}

// Secret reads a password or a token from the environment.
func Secret(name string) (string, error) {
	if err := checkSecretVar(name); err != nil {
		return "", fmt.Errorf("a step %w", err)
	}
	// A file that is read into a variable leaves its line end there.
	value := strings.TrimRight(os.Getenv(name), "\r\n")
	if value == "" {
		return "", fmt.Errorf("set the environment variable %s", name)
	}
	return value, nil
}

func ownPath() kind[string] {
	k := text()
	k.check = func(name wording.Term, path string) (string, error) {
		if !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") {
			return "", wording.Errorf("%v must be a path, which each side has for itself; write it like /test/reset", name)
		}
		return path, nil
	}
	return k
}

func masks() kind[[]mask.Mask] {
	return kind[[]mask.Mask]{
		read: func(v yamlfile.Value) (all []mask.Mask) {
			for _, item := range v.List() {
				var m mask.Mask
				for _, part := range item.Called("a mask").Mapping("pattern", "rationale") {
					*map[string]*string{"pattern": &m.Pattern, "rationale": &m.Rationale}[part.Key] = part.Text()
				}
				_, err := mask.Compile(m)
				item.Check(err)
				all = append(all, m)
			}
			return all
		},
		check: func(_ wording.Term, all []mask.Mask) ([]mask.Mask, error) {
			_, err := mask.Compile(all...)
			return all, err
		},
	}
}

func variants() kind[[]Variant] {
	return kind[[]Variant]{
		read: func(v yamlfile.Value) (all []Variant) {
			for _, item := range v.List() {
				all = append(all, readVariant(item.Called("a variant")))
				item.Check(checkLastVariant(all))
			}
			return all
		},
		check: func(_ wording.Term, all []Variant) ([]Variant, error) {
			for i := range all {
				if err := checkLastVariant(all[:i+1]); err != nil {
					return nil, err
				}
			}
			return all, nil
		},
		paths: func(all []Variant) (paths []string) {
			for _, variant := range all {
				paths = slices.AppendSeq(paths, maps.Values(variant.Stubs))
			}
			return paths
		},
	}
}

func readVariant(v yamlfile.Value) (variant Variant) {
	entries := func(of yamlfile.Value, read func(yamlfile.Value) string) map[string]string {
		all := map[string]string{}
		for _, entry := range of.Entries() {
			all[entry.Key] = read(entry)
		}
		return all
	}
	for _, part := range v.Mapping("name", "cookies", "localStorage", "locale", "stubs", "user", "passwordEnv") {
		switch part.Key {
		case "cookies":
			variant.Cookies = entries(part, yamlfile.Value.AnyText)
		case "localStorage":
			variant.LocalStorage = entries(part, yamlfile.Value.AnyText)
		case "stubs":
			variant.Stubs = entries(part, yamlfile.Value.Path)
		default:
			*map[string]*string{"name": &variant.Name, "locale": &variant.Locale, "user": &variant.User, "passwordEnv": &variant.PasswordEnv}[part.Key] = part.Text()
		}
	}
	return variant
}

func checkLastVariant(all []Variant) error {
	variant := all[len(all)-1]
	if strings.TrimSpace(variant.Name) == "" {
		return errors.New("a variant has no name; give it one, which its journeys will bear")
	}
	if slices.ContainsFunc(all[:len(all)-1], func(other Variant) bool { return other.Name == variant.Name }) {
		return fmt.Errorf("two variants are named %q; rename one", variant.Name)
	}
	if err := variant.problem(); err != nil {
		return fmt.Errorf("the variant %q %w", variant.Name, err)
	}
	return nil
}

func (v Variant) problem() error {
	for request := range v.Stubs {
		if _, err := explore.ParseExemptions([]string{request}); err != nil {
			return fmt.Errorf("has a stub for %q; name one request, like \"GET /api/cart\"", request)
		}
	}
	for name, value := range v.Cookies {
		if (&http.Cookie{Name: name}).Valid() != nil || strings.ContainsAny(value, ";\r\n") {
			return fmt.Errorf("has a cookie, %q, that a browser would not take; leave out spaces in its name, and escape ; in its value", name)
		}
	}
	switch {
	case len(v.Cookies)+len(v.LocalStorage)+len(v.Stubs) == 0 && v.Locale == "" && v.User == "":
		return errors.New("changes nothing; give it cookies, localStorage, a locale, stubs or a user")
	case v.PasswordEnv != "" && v.User == "":
		return errors.New("has a password and no user; give one")
	case v.PasswordEnv != "":
		return checkSecretVar(v.PasswordEnv)
	}
	return nil
}
