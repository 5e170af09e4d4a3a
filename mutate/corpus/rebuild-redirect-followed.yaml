id: rebuild-redirect-followed
why: 'Rule: a redirect is the behaviour to pin, and following it could lead away from the app.'
file: dossier/rebuild/internal/scenario/run.go
in: 'client'
find: 'http.ErrUseLastResponse'
replace: 'nil'
package: ./dossier/rebuild/internal/scenario
expect: 'a run records a redirect and does not follow it'
