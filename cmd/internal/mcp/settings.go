package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/clonegate/clonegate/cmd/internal/tools"
)

// The environment that configures a server.
const (
	TokenVar = "MCP_AUTH_TOKEN"
	HostsVar = "MCP_ALLOWED_HOSTS"
	PathsVar = "CLONEGATE_ALLOWED_PATHS"
	PortVar  = "PORT"
)

// The default bounds on HTTP clients.
const (
	DefaultMaxSessions = 128
	DefaultIdleTimeout = 30 * time.Minute
)

// HTTPOptions configure ServeHTTP.
type HTTPOptions struct {
	Options
	// Token is the bearer token that every request must carry.
	Token string
	// Hosts are what Host and Origin may name. One without a port covers every port.
	Hosts []Host
	// MaxSessions bounds the open sessions, and IdleTimeout ends one that has no request in hand.
	MaxSessions int
	IdleTimeout time.Duration
}

// Host is a lower-case name or address, and a port if there is one.
type Host struct{ name, port string }

func parseHost(text string) (Host, bool) {
	u, err := url.Parse("//" + strings.ToLower(text))
	if err != nil || u.Hostname() == "" || u.Host != strings.ToLower(text) || strings.Contains(text, "*") {
		return Host{}, false
	}
	return Host{u.Hostname(), u.Port()}, true
}

// AllowedPaths reads the folders in PathsVar, which commas or the system's list separator divide.
func AllowedPaths(getenv func(string) string) ([]string, error) {
	roots, err := tools.ResolveRoots(split(getenv(PathsVar), ","+string(os.PathListSeparator)))
	if err == nil && len(roots) == 0 && getenv(PathsVar) != "" {
		err = errors.New("it names no folder; list the folders that tools may use")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", PathsVar, err)
	}
	return roots, nil
}

// ReadEnvironment fills in the token, the hosts and the allowed paths, and returns the port. Its error names all that is amiss.
func (o *HTTPOptions) ReadEnvironment(getenv func(string) string) (port string, err error) {
	var problems []error
	complain := func(format string, args ...any) { problems = append(problems, fmt.Errorf(format, args...)) }
	if o.Token = strings.TrimSpace(getenv(TokenVar)); o.Token == "" {
		complain("%s is not set; give the secret that clients will send, such as the output of `openssl rand -hex 32`", TokenVar)
	} else if strings.ContainsFunc(o.Token, func(r rune) bool { return r > unicode.MaxASCII || unicode.IsControl(r) }) {
		complain("%s has a character that a header cannot carry; use printable ASCII", TokenVar)
	}
	hosts := split(getenv(HostsVar), ", \t\r\n")
	if len(hosts) == 0 {
		complain("%s is not set; list the names by which clients reach this server, such as localhost,127.0.0.1", HostsVar)
	}
	for _, text := range hosts {
		if host, ok := parseHost(text); ok {
			o.Hosts = append(o.Hosts, host)
		} else {
			complain("%s has %q; give a name, or a name and a port, like localhost:8080 or [::1], with no scheme, path or wildcard", HostsVar, text)
		}
	}
	if o.Policy.Roots, err = AllowedPaths(getenv); err != nil {
		problems = append(problems, err)
	} else if len(o.Policy.Roots) == 0 {
		complain("%s is not set; list the folders that tools may read and write, such as /srv/clonegate", PathsVar)
	}
	port = cmp.Or(strings.TrimSpace(getenv(PortVar)), "8080")
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		complain("%s is %q; give a number up to 65535, or 0 for any free port", PortVar, port)
	}
	return port, errors.Join(problems...)
}

func split(list, separators string) (items []string) {
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
