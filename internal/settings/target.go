package settings

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/sys/yamlfile"
)

// ParseURL accepts an http or https address, and writes it as a browser would.
func ParseURL(text string) (*url.URL, error) {
	text = strings.TrimSpace(text)
	u, err := url.Parse(text)
	switch {
	case err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "":
	case errors.As(err, new(url.EscapeError)):
		return nil, fmt.Errorf("%q has a %% that begins no escape; write it as %%25", redact.URL(text))
	case !strings.Contains(text, "://") && text != "" && !strings.ContainsAny(text, " \t"):
		return nil, fmt.Errorf("%q is not an http or https URL; write it with its scheme, like https://example.com/", redact.URL(text))
	default:
		return nil, fmt.Errorf("%q is not a valid http or https URL; write one like https://example.com/", redact.URL(text))
	}
	u.Host = strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	u.Path = cmp.Or(u.Path, "/")
	return u, nil
}

// ReadTarget reads a URL, or the path of an archive.
func ReadTarget(v yamlfile.Value) string {
	text := strings.TrimSpace(v.Text())
	if !strings.Contains(text, "://") {
		return v.Path()
	}
	_, err := ParseURL(text)
	v.Check(err)
	return text
}

// TargetPaths returns a target that might be opened as an archive, and nothing for one that is taken for a URL.
func TargetPaths(target string) []string {
	if lower := strings.ToLower(target); strings.HasPrefix(lower, "http://") || strings.HasPrefix(lower, "https://") {
		return nil
	}
	return []string{target}
}
