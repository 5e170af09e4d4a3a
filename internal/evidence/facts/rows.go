package facts

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/redact"
)

// Row is one field's value in every pass. An empty one means that the pass has none.
type Row struct {
	Kind, Target, Property string
	Values                 []string
}

// Sides says whose passes are lined up. The reference's come first.
type Sides struct {
	ReferencePasses int
	// Pages has the address at which each pass started.
	Pages []string
}

// Rows lines up the facts of one checkpoint. Values that differ only by where, or under which sign-in, they were read are made equal.
func (s Sides) Rows(passes [][]evidence.Fact, onlyShown bool) (rows []Row) {
	index, premises := map[[3]string]int{}, map[[2]string][]string{}
	for pass, all := range passes {
		for _, fact := range all {
			if target := [2]string{fact.Kind, fact.Target}; fact.Premise {
				if premises[target] == nil {
					premises[target] = make([]string, len(passes))
				}
				premises[target][pass] += fact.Value
				continue
			}
			if onlyShown && !fact.Shown {
				continue
			}
			name := [3]string{fact.Kind, fact.Target, fact.Property}
			if _, known := index[name]; !known {
				index[name] = len(rows)
				rows = append(rows, Row{fact.Kind, fact.Target, fact.Property, make([]string, len(passes))})
			}
			value := &rows[index[name]].Values[pass]
			if *value != "" {
				*value += ", "
			}
			*value += fact.Value
		}
	}
	rows = slices.DeleteFunc(rows, func(row Row) bool { return !allEqual(premises[[2]string{row.Kind, row.Target}]) })
	for i, row := range rows {
		for _, excuse := range []func(Row) []string{s.withoutPlaces, withoutBlanked, s.withoutCredentials} {
			if allEqual(rows[i].Values) {
				break
			}
			if values := excuse(row); allEqual(values) {
				rows[i].Values = values
			}
		}
	}
	return rows
}

func allEqual(values []string) bool {
	return !slices.ContainsFunc(values, func(value string) bool { return value != values[0] })
}

// withoutPlaces leaves out both sides' origins, since staging often names production, and the page that each side started at.
func (s Sides) withoutPlaces(row Row) []string {
	values := slices.Clone(row.Values)
	for _, page := range slices.Compact(slices.Clone(s.Pages)) {
		own := originOf(page)
		for i := range values {
			values[i] = own.leftOut(values[i])
		}
	}
	if allEqual(values) {
		return values
	}
	for i, page := range s.Pages {
		if u, err := url.Parse(page); err == nil && values[i] == u.RequestURI() {
			values[i] = "(this page)"
		}
	}
	return values
}

// withoutBlanked lets anything stand where an archive has blanked a cookie or a header that the page went on to use.
func withoutBlanked(row Row) []string {
	at := slices.IndexFunc(row.Values, func(value string) bool { return strings.Contains(value, redact.Placeholder) })
	if at < 0 {
		return row.Values
	}
	pattern, err := regexp.Compile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(row.Values[at]), redact.Placeholder, ".+") + "$")
	values := slices.Clone(row.Values)
	for i, value := range values {
		if err == nil && pattern.MatchString(value) {
			values[i] = row.Values[at]
		}
	}
	return values
}

var tokenLike = regexp.MustCompile(`[\w.+-]{8,}=*`)

// withoutCredentials lets a secret differ if it is named as one, or if each visit gets its own.
func (s Sides) withoutCredentials(row Row) []string {
	steady := allEqual(row.Values[:s.ReferencePasses]) && allEqual(row.Values[s.ReferencePasses:])
	if steady && !redact.SecretName(row.Target+" "+row.Property) {
		return row.Values
	}
	values := make([]string, len(row.Values))
	for i, value := range row.Values {
		values[i] = tokenLike.ReplaceAllStringFunc(value, func(token string) string {
			if redact.IsStandIn(token) {
				return "(a secret)"
			}
			return token
		})
	}
	return values
}
