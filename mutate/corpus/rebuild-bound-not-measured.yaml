id: rebuild-bound-not-measured
why: 'Rule: a bound that is not found is never tested, so a rebuild may move it.'
file: dossier/rebuild/internal/derive/variants.go
in: '(*variator).boundaries'
find: 'between(middle, high)'
replace: ''
package: ./dossier/rebuild
expect: 'Compare fails a rebuild, with a route and the shortest way there for a longer title'
