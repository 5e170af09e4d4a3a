// Package storagestate reads the cookies, local storage and IndexedDB of a signed-in browser, in the form that Playwright saves.
package storagestate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/sys/textfile"
)

const (
	maxBytes  = 16 << 20
	howToSave = "save one with `npx playwright codegen --save-storage=FILE`"
)

// State is what a browser starts from.
type State struct {
	Cookies []Cookie `json:"cookies"`
	Origins []Origin `json:"origins"`
}

// Cookie has either a Domain or a URL.
type Cookie struct {
	Name     string `json:"name"`
	Value    string `json:"value"`
	Domain   string `json:"domain,omitempty"`
	Path     string `json:"path,omitempty"`
	URL      string `json:"url,omitempty"`
	SameSite string `json:"sameSite,omitempty"`
	// Expires is in seconds since 1970. It is not positive for a cookie that lasts as long as the browser.
	Expires  Seconds `json:"expires,omitempty"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	// PartitionKey is the top-level site that a partitioned cookie is kept for.
	PartitionKey      string `json:"partitionKey,omitempty"`
	CrossSiteAncestor *bool  `json:"_crHasCrossSiteAncestor,omitempty"`
}

// Origin is what one origin has stored.
type Origin struct {
	Origin       string     `json:"origin"`
	LocalStorage []Item     `json:"localStorage"`
	IndexedDB    []Database `json:"indexedDB,omitempty"`
}

// Item is one entry of local storage.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Seconds is a number that may be written as text.
type Seconds float64

// UnmarshalJSON reads 12 and "12" alike.
func (s *Seconds) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(bytes.Trim(text, `" `), (*float64)(s)) != nil {
		return &json.UnmarshalTypeError{Type: reflect.TypeFor[Seconds]()}
	}
	return nil
}

// Read reads a file. It refuses one with a part that no pass would load, since the sign-in may be in that part.
func Read(path string) (*State, error) {
	text, err := textfile.Read(path, maxBytes)
	if err != nil {
		return nil, fmt.Errorf("cannot read the storage state: %w", err)
	}
	state, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("the storage state %s %w", path, err)
	}
	return state, nil
}

func parse(text []byte) (*State, error) {
	var state State
	if err := json.Unmarshal(text, &state); err != nil {
		return nil, explain(text, err)
	}
	if state.Cookies == nil && state.Origins == nil {
		return nil, errors.New(`has neither "cookies" nor "origins"; ` + howToSave)
	}
	if parts := unloadableParts(text); len(parts) > 0 {
		return nil, fmt.Errorf("holds %s, and only cookies, localStorage and indexedDB can be loaded; if the sign-in is not kept there, take that out of the file, and otherwise sign in with scripted steps",
			strings.Join(parts, " and "))
	}
	for i := range state.Cookies {
		if err := state.Cookies[i].normalize(); err != nil {
			return nil, fmt.Errorf("has a cookie, number %d, %w", i+1, err)
		}
	}
	for i, stored := range state.Origins {
		address, err := url.Parse(strings.TrimSpace(stored.Origin))
		if err != nil || address.Host == "" {
			return nil, fmt.Errorf(`has an origin, number %d, that is no address; write it like "https://example.com"`, i+1)
		}
		state.Origins[i].Origin = originOf(address)
		for _, database := range stored.IndexedDB {
			if err := database.check(); err != nil {
				return nil, fmt.Errorf("has an IndexedDB database, %.40q, %w", database.Name, err)
			}
		}
	}
	if len(state.Values()) == 0 {
		return nil, errors.New("holds no cookie and nothing stored, so it signs nobody in; sign in before you save it")
	}
	return &state, nil
}

// explain leaves the parser's own message out, since it can quote a secret.
func explain(text []byte, err error) error {
	var wrongType *json.UnmarshalTypeError
	var syntax *json.SyntaxError
	switch {
	case errors.As(err, &wrongType) && wrongType.Field != "":
		wanted := map[reflect.Kind]string{
			reflect.String: "text in quotes", reflect.Bool: "true or false, without quotes", reflect.Float64: "a number of seconds since 1970, or -1",
			reflect.Slice: "a list", reflect.Struct: "an object",
		}[wrongType.Type.Kind()]
		return fmt.Errorf("has the wrong kind of value in %s; write %s", wrongType.Field, wanted)
	case errors.As(err, &syntax):
		return fmt.Errorf("is not JSON, from line %d on; %s", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), howToSave)
	}
	return errors.New(`is not an object with "cookies" and "origins"; ` + howToSave)
}

// unloadableParts names the parts that hold something and that State has no field for.
func unloadableParts(text []byte) (names []string) {
	collect := func(parts map[string]any, known ...string) {
		for _, name := range slices.Sorted(maps.Keys(parts)) {
			empty := slices.Contains([]string{"<nil>", "[]", "map[]", ""}, fmt.Sprint(parts[name]))
			if !empty && !slices.Contains(known, strings.ToLower(name)) && len(names) < 5 {
				names = append(names, fmt.Sprintf("%.40q", name))
			}
		}
	}
	var top map[string]any
	var nested struct{ Origins []map[string]any }
	// Neither can fail, since the text has been read as a State.
	_, _ = json.Unmarshal(text, &top), json.Unmarshal(text, &nested)
	collect(top, "cookies", "origins")
	for _, parts := range nested.Origins {
		collect(parts, "origin", "localstorage", "indexeddb")
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (c *Cookie) normalize() error {
	c.Domain = strings.ToLower(strings.TrimSpace(c.Domain))
	if c.Domain == "" && c.URL == "" {
		return errors.New(`with neither "domain" nor "url"; give one`)
	}
	sameSite, known := map[string]string{"": "", "strict": "Strict", "lax": "Lax", "none": "None"}[strings.ToLower(strings.TrimSpace(c.SameSite))]
	if !known {
		return errors.New(`whose "sameSite" is unknown; give Strict, Lax or None`)
	}
	// Firefox and WebKit save None for a cookie that named no policy, and Chromium drops None without Secure.
	if sameSite == "None" && !c.Secure {
		sameSite = ""
	}
	c.SameSite = sameSite
	return nil
}

// Values returns the value of each cookie and of each item of local storage, and the texts in IndexedDB.
func (s *State) Values() (values []string) {
	if s == nil {
		return nil
	}
	for _, cookie := range s.Cookies {
		values = append(values, cookie.Value)
	}
	for _, stored := range s.Origins {
		for _, item := range stored.LocalStorage {
			values = append(values, item.Value)
		}
		for _, record := range stored.records() {
			eachText("", string(record.Value)+string(record.ValueEncoded), func(_, text string) { values = append(values, text) })
		}
	}
	return values
}
