package pages

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ReadLogin reads a Playwright storage state. Its cookies for localhost are taken for the app's; if it has none, all are.
func ReadLogin(file string) (Login, error) {
	if file == "" {
		return Login{}, nil
	}
	file, _ = filepath.Abs(file)
	text, err := os.ReadFile(file)
	if err != nil {
		return Login{}, fmt.Errorf("cannot read the storage state: %w", err)
	}
	type cookie struct{ Name, Value, Domain string }
	var state struct {
		Cookies []cookie
		Origins []json.RawMessage
	}
	if json.Unmarshal([]byte(strings.TrimPrefix(string(text), "\uFEFF")), &state) != nil || len(state.Cookies)+len(state.Origins) == 0 {
		return Login{}, fmt.Errorf("%s is not a storage state with cookies or origins; save one with Playwright's storageState()", file)
	}
	local := slices.DeleteFunc(slices.Clone(state.Cookies), func(c cookie) bool {
		return !slices.Contains([]string{"localhost", "127.0.0.1"}, strings.TrimPrefix(c.Domain, "."))
	})
	if len(local) == 0 {
		local = state.Cookies
	}
	var pairs []string
	for _, c := range local {
		pairs = append(pairs, c.Name+"="+c.Value)
	}
	return Login{File: file, Cookie: strings.Join(pairs, "; "), InBrowser: len(state.Origins) > 0}, nil
}
