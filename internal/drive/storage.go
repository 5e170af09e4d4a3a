package drive

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/clonegate/clonegate/internal/cdp"
)

const maxStorageState = 16 << 20

// StorageState is a logged-in browser's cookies and local storage, in the form that Playwright saves.
type StorageState struct {
	Cookies []struct {
		Name, Value, Domain, Path, URL, SameSite string
		Expires                                  float64
		HTTPOnly, Secure                         bool
	}
	Origins []struct {
		Origin       string `json:"origin"`
		LocalStorage []struct {
			Name  string `json:"name"`
			Value string `json:"value"`
		} `json:"localStorage"`
	}
}

// ReadStorageState reads a file that Playwright's storageState wrote.
func ReadStorageState(path string) (*StorageState, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read --storage-state: %w", err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxStorageState+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read --storage-state: %w", err)
	}
	if len(text) > maxStorageState {
		return nil, fmt.Errorf("--storage-state %s is over the limit of 16 MiB", path)
	}
	var state StorageState
	// The parser's own message is left out, since it can quote a secret.
	if json.NewDecoder(bytes.NewReader(text)).Decode(&state) != nil || state.Cookies == nil && state.Origins == nil {
		return nil, fmt.Errorf("--storage-state %s is not JSON with \"cookies\" and \"origins\"; save one with `npx playwright codegen --save-storage=FILE`", path)
	}
	return &state, nil
}

func (s *StorageState) cookies() (all []cdp.Params) {
	if s == nil {
		return nil
	}
	for _, c := range s.Cookies {
		cookie := cdp.Params{"name": c.Name, "value": c.Value, "httpOnly": c.HTTPOnly, "secure": c.Secure}
		for name, value := range map[string]string{"domain": c.Domain, "path": c.Path, "url": c.URL, "sameSite": c.SameSite} {
			if value != "" {
				cookie[name] = value
			}
		}
		if c.Expires > 0 {
			cookie["expires"] = c.Expires
		}
		all = append(all, cookie)
	}
	return all
}

// scripts returns the driver's script, followed by a call that fills local storage if there is any.
func (s *StorageState) scripts(driver string) []string {
	if s == nil || len(s.Origins) == 0 {
		return []string{driver}
	}
	return []string{driver, callText("restoreStorage", s.Origins)}
}
