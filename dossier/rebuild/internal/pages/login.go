package pages

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/settings/storagestate"
)

// ReadLogin reads a Playwright storage state. Its cookies for localhost are taken for the app's; if it has none, all are.
func ReadLogin(file string) (Login, error) {
	if file == "" {
		return Login{}, nil
	}
	file, _ = filepath.Abs(file)
	state, err := storagestate.Read(file)
	if err != nil {
		return Login{}, err
	}
	local := slices.DeleteFunc(slices.Clone(state.Cookies), func(c storagestate.Cookie) bool {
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
