id: api-go-name-removed
why: 'Rule: an exported name that a release had does not disappear unnoticed.'
file: reports/reports.go
in: MutationsJUnit
find: 'func MutationsJUnit(w io.Writer, r *mutate.Report) error { return render.MutationsJUnit(w, r) }'
replace: 'func MutationsXML(w io.Writer, r *mutate.Report) error { return render.MutationsJUnit(w, r) }'
package: ./internal/repospec
expect: The API keeps every line of the listing
