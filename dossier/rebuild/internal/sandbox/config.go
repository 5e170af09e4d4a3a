package sandbox

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
	"github.com/clonegate/clonegate/internal/sys/textfile"
)

// ConfigFile is where an app says how it is run.
const ConfigFile = ".dossier/config.json"

const (
	configVersion   = 1
	maxStartSeconds = 86_400
)

// Config is the content of ConfigFile. Every field is optional.
type Config struct {
	Version int
	// Command starts the app, in place of its start or dev script.
	Command string
	// Env is added to the app's otherwise bare environment.
	Env map[string]string
	// TestDatabases are the addresses, as host:port or a socket's path, that the app may connect to.
	TestDatabases []string
	Database      *Database
	// Examples are files of requests, and Accounts hold the fields that people sign in with.
	Examples []string
	Accounts []scenario.Object
	// Keep are patterns of files to copy although they look like secrets or data.
	Keep []string
	// Pages are example paths for the page routes that have parameters.
	Pages []string
	// StartSeconds is how long the app may take to listen.
	StartSeconds int
}

// ReadConfig reads the configuration of the app at root. An app without one has the defaults.
func ReadConfig(root string) (Config, error) {
	file := filepath.Join(root, ConfigFile)
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return Config{}, nil
	} else if err != nil {
		return Config{}, err
	}
	config, err := parseConfig(text)
	if err != nil {
		return Config{}, fmt.Errorf("%s: %w", file, err)
	}
	return config, nil
}

func parseConfig(text []byte) (Config, error) {
	text = textfile.Decode(text)
	if at := slices.IndexFunc(bytes.Split(text, []byte("\n")), func(line []byte) bool { return !utf8.Valid(line) }); at >= 0 {
		return Config{}, fmt.Errorf("line %d: this is not UTF-8; save the file as UTF-8", at+1)
	}
	root, err := hujson.Parse(append(text, '\n'))
	if err != nil {
		return Config{}, syntaxError(text, err)
	}
	r := &configReader{text: text}
	config := r.config(root)
	if config.Version > configVersion {
		return Config{}, fmt.Errorf("it has version %d and this clonegate reads up to %d; upgrade clonegate", config.Version, configVersion)
	}
	if len(r.problems) > 0 {
		return Config{}, errors.Join(r.problems...)
	}
	return config, nil
}

// syntaxError quotes nothing from the file, as the library would: the fault may be in a password.
func syntaxError(text []byte, cause error) error {
	if len(bytes.TrimSpace(text)) == 0 {
		return errors.New("line 1: the file is empty; write {} in it, or remove it")
	}
	line, column := 1, 1
	_, _ = fmt.Sscanf(cause.Error(), "hujson: line %d, column %d", &line, &column) // The library gives the place only as text.
	lines := strings.Split(strings.TrimRight(string(text), "\r\n"), "\n")
	if line > len(lines) {
		return fmt.Errorf("line %d: the file ends too early; close each quote, [ and {", len(lines))
	}
	advice := "look for a missing comma, colon, quote or bracket here or just before"
	switch rest := lines[line-1][min(column-1, len(lines[line-1])):]; {
	case strings.HasPrefix(rest, "```"):
		advice = "remove the Markdown fence around the text"
	case strings.HasPrefix(rest, "\u00a0"):
		advice = "this is a no-break space; type an ordinary one"
	case strings.IndexAny(rest, "'“”‘’") == 0:
		advice = `write names and text in straight double quotes (")`
	case strings.HasPrefix(rest, `"`) && strings.Contains(rest, `\`):
		advice = `write a backslash as \\`
	}
	return fmt.Errorf("line %d, column %d: this is not valid JSON; %s", line, column, advice)
}

// configReader gathers every problem of a file, each with its line.
type configReader struct {
	text     []byte
	problems []error
}

func (r *configReader) fail(at hujson.Value, format string, args ...any) {
	line := 1 + bytes.Count(r.text[:at.StartOffset], []byte("\n"))
	r.problems = append(r.problems, fmt.Errorf("line %d: %s", line, fmt.Sprintf(format, args...)))
}

func (r *configReader) config(root hujson.Value) (config Config) {
	r.members(root, "the file", `{"command": "node server.js"}`, strings.ToLower, func(name string, value hujson.Value) {
		switch strings.ToLower(name) {
		case "version":
			config.Version = r.number(value, name, 1<<30)
		case "command":
			config.Command = r.string(value, name)
		case "env":
			config.Env = r.env(value)
		case "testdatabases":
			config.TestDatabases = r.list(value, name, address)
		case "database":
			config.Database = r.database(value)
		case "examples":
			config.Examples = r.list(value, name, examplePath)
		case "accounts":
			config.Accounts = r.accounts(value)
		case "keep":
			config.Keep = r.list(value, name, keepPattern)
		case "pages":
			config.Pages = r.list(value, name, pagePath)
		case "startseconds":
			config.StartSeconds = r.number(value, name, maxStartSeconds)
		default:
			r.fail(value, "%q is not a setting; the settings are version, command, env, database, testDatabases, examples, accounts, keep, pages and startSeconds", name)
		}
	})
	return config
}

// members visits an object's members. Two names are the same if fold makes them so.
func (r *configReader) members(value hujson.Value, what, example string, fold func(string) string, visit func(string, hujson.Value)) {
	object, ok := value.Value.(*hujson.Object)
	if !ok {
		r.fail(value, "%s must be an object, such as %s", what, example)
		return
	}
	seen := map[string]bool{}
	for _, member := range object.Members {
		name := member.Name.Value.(hujson.Literal).String()
		if seen[fold(name)] {
			r.fail(member.Name, "%q is given twice; keep one", name)
		}
		seen[fold(name)] = true
		visit(name, member.Value)
	}
}

func (r *configReader) string(value hujson.Value, what string) string {
	literal, _ := value.Value.(hujson.Literal)
	switch {
	case literal.Kind() != '"':
		r.fail(value, "%s must be text in double quotes", what)
	case strings.TrimSpace(literal.String()) == "":
		r.fail(value, "%s is empty; give it a value, or leave it out", what)
	default:
		return strings.TrimSpace(literal.String())
	}
	return ""
}

func (r *configReader) number(value hujson.Value, what string, most int) int {
	literal, _ := value.Value.(hujson.Literal)
	var written json.Number // It takes 90 and "90" alike.
	_ = json.Unmarshal(literal, &written)
	number, err := written.Float64()
	if err != nil || number < 1 || number > float64(most) || number != float64(int(number)) {
		r.fail(value, "%s must be a whole number from 1 to %d", what, most)
		return 0
	}
	return int(number)
}

func (r *configReader) elements(value hujson.Value, what, example string) []hujson.Value {
	if array, ok := value.Value.(*hujson.Array); ok {
		return array.Elements
	}
	r.fail(value, "%s must be a list, such as [%s]", what, example)
	return nil
}

func (r *configReader) database(value hujson.Value) *Database {
	database := &Database{}
	commands := map[string]*string{"start": &database.Start, "reset": &database.Reset}
	r.members(value, "database", `{"start": "mongod --dbpath $DB_DIR --port $DB_PORT"}`, strings.ToLower, func(name string, value hujson.Value) {
		if command := commands[strings.ToLower(name)]; command != nil {
			*command = r.string(value, name)
		} else {
			r.fail(value, "%q is not a setting of database; those are start and reset", name)
		}
	})
	if !strings.Contains(database.Start, "DB_PORT") {
		r.fail(value, "database needs a start command that listens on $DB_PORT, so that it cannot be taken for a real one")
	}
	return database
}

func (r *configReader) accounts(value hujson.Value) (accounts []scenario.Object) {
	const example = `{"email": "ann@example.com", "password": "secret"}`
	for _, element := range r.elements(value, "accounts", example) {
		var account scenario.Object
		r.members(element, "an account", example, strings.Clone, func(name string, value hujson.Value) { account = account.With(name, r.string(value, name)) })
		if accounts = append(accounts, account); len(account) < 2 {
			r.fail(element, "an account needs the fields that it signs in with, such as %s", example)
		}
	}
	return accounts
}

func (r *configReader) list(value hujson.Value, what string, read func(string) (string, error)) (items []string) {
	for _, element := range r.elements(value, what, `"a", "b"`) {
		text := r.string(element, "an entry of "+what)
		if text == "" {
			continue
		}
		item, err := read(text)
		if err != nil {
			r.fail(element, "%v", err)
		}
		items = append(items, item)
	}
	return items
}

var variableName = regexp.MustCompile(`^[^\s=\x00]+$`)

// env takes an empty value, since a variable that is set and empty differs from one that is unset.
func (r *configReader) env(value hujson.Value) map[string]string {
	env := map[string]string{}
	r.members(value, "env", `{"MODE": "test"}`, strings.Clone, func(name string, value hujson.Value) {
		literal, _ := value.Value.(hujson.Literal)
		switch {
		case !variableName.MatchString(name):
			r.fail(value, "a name in env is empty, or holds = or a space; write it as in {\"MODE\": \"test\"}")
		case name == "PORT" || strings.HasPrefix(name, "CLONEGATE_"):
			r.fail(value, "%s in env would be ignored, because clonegate sets it; leave it out", name)
		case !slices.Contains([]hujson.Kind{'"', '0', 't', 'f'}, literal.Kind()):
			r.fail(value, "%q in env must be text, a number, true or false", name)
		default:
			env[name] = literal.String()
		}
	})
	return env
}

func keepPattern(pattern string) (string, error) {
	if _, err := path.Match(pattern, ""); err != nil || strings.Contains(pattern, `\`) || !filepath.IsLocal(pattern) || path.Clean(pattern) == "." {
		return "", fmt.Errorf("keep holds %q; give a path or a glob inside the app, with forward slashes, such as test/*.sqlite", pattern)
	}
	return path.Clean(pattern), nil
}

func examplePath(name string) (string, error) {
	if !filepath.IsLocal(name) {
		return "", fmt.Errorf("examples holds %q; give a path inside the app, such as docs/openapi.yaml", name)
	}
	return name, nil
}

func pagePath(page string) (string, error) {
	if !strings.HasPrefix(page, "/") || strings.HasPrefix(page, "//") {
		return "", errors.New("an entry of pages is not a path; write it as /posts/1")
	}
	return page, nil
}

var defaultPorts = map[string]string{"postgres": "5432", "postgresql": "5432", "mysql": "3306", "mongodb": "27017", "redis": "6379"}

func address(database string) (string, error) {
	if strings.HasPrefix(database, "/") {
		return database, nil
	}
	if parsed, err := url.Parse(database); err == nil && parsed.Host != "" {
		database = parsed.Host
		if parsed.Port() == "" {
			database = net.JoinHostPort(parsed.Hostname(), defaultPorts[parsed.Scheme])
		}
	}
	host, port, err := net.SplitHostPort(database)
	if _, notPort := strconv.ParseUint(port, 10, 16); err != nil || host == "" || notPort != nil {
		return "", errors.New("an entry of testDatabases lacks its host or port; write each one as localhost:5432")
	}
	return strings.ToLower(host) + ":" + port, nil
}
