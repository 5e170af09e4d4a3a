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
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ConfigFile is where an app says how it is run.
const ConfigFile = ".dossier/config.json"

const configVersion = 1

// Config is the content of ConfigFile. Every field is optional.
type Config struct {
	Version int `json:"version"`
	// Command starts the app, in place of its start or dev script.
	Command string `json:"command"`
	// Env is added to the app's otherwise bare environment.
	Env map[string]string `json:"env"`
	// TestDatabases are the addresses, as host:port, a URL or a socket's path, that the app may connect to.
	TestDatabases []string `json:"testDatabases"`
	// Keep are patterns of files to copy although they look like secrets or data.
	Keep []string `json:"keep"`
	// Pages are example paths for the page routes that have parameters.
	Pages []string `json:"pages"`
	// StartSeconds is how long the app may take to listen.
	StartSeconds int `json:"startSeconds"`
}

// ReadConfig reads the configuration of the app at root. An app without one has the defaults.
func ReadConfig(root string) (Config, error) {
	var config Config
	path := filepath.Join(root, ConfigFile)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return config, nil
	} else if err != nil {
		return config, err
	}
	if config, err = parseConfig(text); err != nil {
		return config, fmt.Errorf("%s: %w", path, err)
	}
	return config, nil
}

func parseConfig(text []byte) (Config, error) {
	var config Config
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return config, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&config)
	switch {
	case config.Version > configVersion:
		return config, fmt.Errorf("it has version %d and this clonegate reads up to %d; upgrade clonegate", config.Version, configVersion)
	case err != nil:
		return config, fmt.Errorf("%w; it takes one JSON object with command, env (strings), testDatabases, keep, pages and startSeconds", err)
	case decoder.More():
		return config, errors.New("text follows its JSON object")
	}
	for i, database := range config.TestDatabases {
		if config.TestDatabases[i], err = address(database); err != nil {
			return config, err
		}
	}
	for _, page := range config.Pages {
		if !strings.HasPrefix(page, "/") || strings.HasPrefix(page, "//") {
			return config, fmt.Errorf("pages holds %q; give a path such as /posts/1", page)
		}
	}
	return config, nil
}

var defaultPorts = map[string]string{"postgres": "5432", "postgresql": "5432", "mysql": "3306", "mongodb": "27017", "redis": "6379"}

func address(database string) (string, error) {
	if strings.HasPrefix(database, "/") {
		return database, nil
	}
	if parsed, err := url.Parse(database); err == nil && parsed.Host != "" {
		if database = parsed.Host; parsed.Port() == "" {
			database = net.JoinHostPort(parsed.Hostname(), defaultPorts[parsed.Scheme])
		}
	}
	host, port, err := net.SplitHostPort(database)
	if err != nil || host == "" || port == "" {
		return "", errors.New("an entry of testDatabases lacks its host or port; write it as localhost:5432")
	}
	return strings.ToLower(host) + ":" + port, nil
}
