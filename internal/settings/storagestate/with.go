package storagestate

import (
	"maps"
	"slices"
)

// With returns a state that also has some cookies and items of local storage at an origin. s may be nil.
func (s *State) With(origin string, cookies, items map[string]string) *State {
	with := &State{}
	if s != nil {
		with.Cookies, with.Origins = slices.Clone(s.Cookies), slices.Clone(s.Origins)
	}
	for _, name := range slices.Sorted(maps.Keys(cookies)) {
		with.Cookies = slices.DeleteFunc(with.Cookies, func(c Cookie) bool { return c.Name == name })
		with.Cookies = append(with.Cookies, Cookie{Name: name, Value: cookies[name], URL: origin + "/"})
	}
	at := slices.IndexFunc(with.Origins, func(o Origin) bool { return o.Origin == origin })
	if at < 0 {
		at, with.Origins = len(with.Origins), append(with.Origins, Origin{Origin: origin})
	}
	// Of two items with one name, the later one stays.
	for _, name := range slices.Sorted(maps.Keys(items)) {
		with.Origins[at].LocalStorage = append(slices.Clip(with.Origins[at].LocalStorage), Item{name, items[name]})
	}
	return with
}
