package settings

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/clonegate/clonegate/internal/sys/wording"
)

// How each front end spells a setting.
var (
	FlagTerms = wording.Terms{Setting: func(key string, values []string) string {
		s := spellings(key)
		switch {
		case s.As&AsFlag == 0:
			return wording.AsKey(key, values) + " in clonegate.yaml"
		case len(values) == 0:
			return "--" + s.Flag
		}
		return "--" + s.Flag + " " + strings.Join(values, " --"+s.Flag+" ")
	}}
	ArgumentTerms = wording.Terms{Setting: func(key string, values []string) string {
		s := spellings(key)
		if s.As&AsArgument == 0 && s.As&AsKey != 0 {
			return wording.AsKey(key, values) + " in the config"
		}
		return wording.AsKey(s.Argument, values)
	}}
	goTerms = wording.Terms{Setting: func(key string, values []string) string {
		s := spellings(key)
		if len(values) == 0 || s.Go != upperFirst(key) {
			return "gate." + s.Go
		}
		return fmt.Sprintf(`gate.%s("%s")`, s.Go, strings.Join(values, `", "`))
	}}
)

// TermsOf returns the terms of the front end that ctx came from. Without one, the caller is a Go program that passed options.
func TermsOf(ctx context.Context) wording.Terms {
	if terms := wording.From(ctx); terms.Setting != nil {
		return terms
	}
	return goTerms
}

// Has reports whether the table has a setting with this key.
func Has(key string) bool { return spellings(key).Key != "" }

// spellings also serves the flags of one command alone, which are not in the table.
func spellings(key string) *Setting {
	if at := slices.IndexFunc(table, func(s *Setting) bool { return s.Key == key }); at >= 0 {
		return table[at]
	}
	return &Setting{Flag: kebab(key), Argument: key, Go: upperFirst(key), As: AsFlag | AsArgument}
}

func kebab(key string) string {
	var out strings.Builder
	for _, r := range key {
		if unicode.IsUpper(r) {
			out.WriteByte('-')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

func upperFirst(key string) string {
	first := min(1, len(key))
	return strings.ToUpper(key[:first]) + key[first:]
}
