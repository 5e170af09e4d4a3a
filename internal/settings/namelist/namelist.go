// Package namelist reads a list of names or hosts as people write one.
package namelist

import (
	"strings"
	"unicode"

	"github.com/clonegate/clonegate/internal/sys/wording"
)

// Split returns the names in items, each of which may hold several with commas between. setting is for the error.
func Split(setting wording.Term, items []string) (names []string, err error) {
	for _, item := range items {
		for name := range strings.SplitSeq(strings.TrimSuffix(strings.TrimSpace(item), ","), ",") {
			name = strings.TrimSpace(name)
			switch {
			case name == "":
				return nil, wording.Errorf("%v has an empty name; give one, or leave it out", setting)
			case strings.ContainsFunc(name, unicode.IsSpace), strings.Contains(name, ";"):
				return nil, wording.Errorf("%v has %.80q for one name; put commas between names", setting, name)
			}
			names = append(names, name)
		}
	}
	return names, nil
}
