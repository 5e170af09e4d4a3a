id: rebuild-bug-not-pinned
why: 'Rule: a test must not hold a rebuild to a bug.'
file: dossier/rebuild/internal/record/expect.go
in: 'Expect'
find: 'facts.Unpinned(step.Route)'
replace: 'false'
package: ./dossier/rebuild/internal/record
expect: 'Expect pins nothing of a route that has a bug'
