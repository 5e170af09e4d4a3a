package sourcemap

import (
	"cmp"
	"encoding/base64"
	"errors"
	"net/url"
	"regexp"
	"strings"
)

// Why code has no map.
var (
	ErrNone   = errors.New("the file declares no source map")
	ErrAbsent = errors.New("the source map was not served")
)

// Load reads the map of the code at an address. declared is the map that a response header names, and get returns nil for an address with no answer.
func Load(code, address, declared string, get func(address string) []byte) (*Map, error) {
	reference := cmp.Or(declared, Reference(code))
	if reference == "" {
		return nil, ErrNone
	}
	if kind, payload, _ := strings.Cut(reference, ","); strings.HasPrefix(kind, "data:") {
		text, err := url.PathUnescape(payload)
		data := []byte(text)
		if err == nil && strings.HasSuffix(kind, ";base64") {
			data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
		}
		if err != nil {
			return nil, err
		}
		return Parse(data, address)
	}
	resolved, err := url.Parse(address)
	if err == nil {
		resolved, err = resolved.Parse(reference)
	}
	if err != nil {
		return nil, err
	}
	data := get(resolved.String())
	if data == nil {
		return nil, ErrAbsent
	}
	return Parse(data, resolved.String())
}

// comment matches only at the end of the code, and so not inside a string.
var comment = regexp.MustCompile(`^/[/*][#@][ \t]*sourceMappingURL=([^\s*]+)\s*(\*/)?(\s*//.*|\s*/\*(?s:.*?)\*/)*\s*$`)

// Reference returns the address of the map that code names, or "".
func Reference(code string) string {
	at := strings.LastIndex(code, "sourceMappingURL=")
	if at < 0 {
		return ""
	}
	match := comment.FindStringSubmatch(code[max(0, strings.LastIndex(code[:at], "//"), strings.LastIndex(code[:at], "/*")):])
	if match == nil || strings.ContainsAny(match[1][len(match[1])-1:], "\"'`;)") {
		return ""
	}
	return match[1]
}
