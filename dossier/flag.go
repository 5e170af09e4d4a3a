package dossier

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/routes"
)

// FlagResult is what [FlagBug] did.
type FlagResult struct {
	Bug          KnownBug `json:"bug"`
	MatchedCases []Match  `json:"matchedCases" jsonschema:"the cases that the bug is about; empty when it opened its own"`
	// OpenedCase is the id of the bug's own case, when it matched none.
	OpenedCase string `json:"openedCase,omitempty" jsonschema:"the id of the bug's own case, when it matched none"`
	OpenCases  int    `json:"openCases"`
}

// Match is a case that a flagged bug is about.
type Match struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Why names what the description and the case have in common.
	Why      string   `json:"why"`
	Decision Decision `json:"decision"`
	Conflict string   `json:"conflict,omitempty"`
}

// FlagBug records that a person knows of a bug. The cases that it matches are decided as bugs, unless
// a person has answered them; if it matches none, it opens its own.
func FlagBug(dir, description string) (*FlagResult, error) {
	description, err := ownWords("description", description)
	if err != nil {
		return nil, err
	} else if description == "" {
		return nil, errors.New("the description is empty; say what is wrong and where, as in \"GET /users/:id answers 200 for an unknown id\"")
	}
	result := &FlagResult{Bug: KnownBug{ID: "bug-" + digest(description), Description: description}}
	state, err := amend(dir, func(state *State) error {
		result.Bug.Routes = routesNamedIn(description, state.Evidence.Routes)
		result.MatchedCases = matchCases(description, result.Bug.Routes, state.Cases)
		for _, match := range result.MatchedCases {
			result.Bug.Cases = append(result.Bug.Cases, match.ID)
		}
		state.Bugs = append(slices.DeleteFunc(state.Bugs, func(b KnownBug) bool { return b.ID == result.Bug.ID }), result.Bug)
		return nil
	})
	if err != nil {
		return nil, err
	}
	for i := range result.MatchedCases {
		match := &result.MatchedCases[i]
		c := state.Cases[slices.IndexFunc(state.Cases, func(c Case) bool { return c.ID == match.ID })]
		match.Decision, match.Conflict = c.Decision, c.Conflict
	}
	if result.OpenCases = len(state.Open()); len(result.MatchedCases) == 0 {
		result.OpenedCase = result.Bug.ID
	}
	return result, nil
}

var namedPath = regexp.MustCompile(`(?:(?i:\b(get|post|put|patch|delete|head|options))\s+|^|[\s("'` + "`" + `]|https?://[^/\s]+)(/[\w:/.*{}\[\]-]*)`)

// routesNamedIn returns the routes whose path the text spells, as declared or as requested.
func routesNamedIn(text string, all []Route) []string {
	var named []string
	for _, m := range namedPath.FindAllStringSubmatch(text, -1) {
		method, path := strings.ToUpper(m[1]), "/"+strings.Trim(m[2], "/.:")
		var exact, matching []string
		for _, route := range all {
			if method != "" && route.Method != method && route.Method != "ALL" || path == "/" && method == "" {
				continue
			}
			if route.Path == path {
				exact = append(exact, route.Name())
			} else if pattern := routes.Pattern(route.Path, route.Regexp); pattern != nil && !strings.Contains(route.Path, "*") && pattern.MatchString(path) {
				matching = append(matching, route.Name())
			}
		}
		if exact == nil {
			exact = matching
		}
		named = append(named, exact...)
	}
	return slices.Compact(slices.Sorted(slices.Values(named)))
}

// matchCases wants more than one common word, because a match decides the case.
func matchCases(description string, named []string, cases []Case) []Match {
	cases = slices.DeleteFunc(slices.Clone(cases), func(c Case) bool { return len(c.Evidence) == 0 || c.Evidence[0].Source == SourceKnownBug })
	places, claims, frequency := make([][]string, len(cases)), make([][]string, len(cases)), map[string]int{}
	for i, c := range cases {
		places[i] = tokens(c.File + " " + c.Symbol)
		if len(c.Routes) <= 3 {
			places[i] = tokens(c.File + " " + c.Symbol + " " + strings.Join(c.Routes, " "))
		}
		for _, item := range c.Evidence {
			if item.Source != SourceKnownBug {
				claims[i] = append(claims[i], tokens(item.Text)...)
			}
		}
		for _, token := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(places[i], claims[i])))) {
			frequency[token]++
		}
	}
	said := slices.DeleteFunc(tokens(description), func(token string) bool { return frequency[token] > max(3, len(cases)/2) })
	strong, weak := []Match{}, []Match{}
	for i, c := range cases {
		route := common(named, c.Routes)
		place := common(said, places[i])
		claim := slices.DeleteFunc(common(said, claims[i]), func(token string) bool { return slices.Contains(place, token) })
		var why []string
		for _, part := range []struct {
			label  string
			shared []string
		}{{"it names ", route}, {"its path shares ", place}, {"its claim shares ", claim}} {
			if len(part.shared) > 0 {
				why = append(why, part.label+strings.Join(part.shared, ", "))
			}
		}
		match := Match{ID: c.ID, Title: c.Title, Why: strings.Join(why, "; ")}
		switch {
		case len(named) > 0 && len(c.Routes) > 0 && len(route) == 0:
		case len(claim) > 0 && len(route)+len(place) > 0, len(claim) >= 2 && 3*len(claim) >= len(said):
			strong = append(strong, match)
		case len(route) > 0 && len(route) == len(c.Routes), len(place) > 0 && 2*len(place) >= len(said):
			weak = append(weak, match)
		}
	}
	// Sharing only a place is enough when that points to one case, and no case shares the claim.
	if len(strong) == 0 && len(weak) == 1 {
		return weak
	}
	return strong
}

func common(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(item string) bool { return !slices.Contains(b, item) })
}

var (
	word      = regexp.MustCompile(`\p{Lu}?[\p{Ll}\p{Lo}]+|\p{Lu}+|\d+`)
	stopWords = strings.Fields(`the and for are was were not but that this these those with without when where which while what who why how
		from into onto than then there their they them its has have had does did doesn don isn can cannot could should would will must may
		any all some only also just even ever never always instead because been being our you your one other get post put patch
		bug bugs broken wrong wrongly incorrect issue problem fix fixme todo hack known intentional intentionally deliberate deliberately purpose design
		api app src lib index route routes router page pages component components controller controllers handler endpoint jsx tsx mjs cjs
		return returns returned answer answers answered work works working code source site masked here now still very each`)
)

// tokens returns the distinctive words of text, in lower case and without their endings.
func tokens(text string) []string {
	var found []string
	for _, token := range word.FindAllString(text, -1) {
		if token = strings.ToLower(token); len(token) < 3 || slices.Contains(stopWords, token) {
			continue
		}
		for _, ending := range []string{"ing", "ed", "s"} {
			if stem, ok := strings.CutSuffix(token, ending); ok && len(stem) >= 3 && !strings.HasSuffix(token, "ss") {
				token = stem
				break
			}
		}
		if len(token) > 4 {
			token = strings.TrimSuffix(token, "e")
		}
		if !slices.Contains(found, token) {
			found = append(found, token)
		}
	}
	return found
}
