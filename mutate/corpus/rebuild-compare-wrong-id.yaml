id: rebuild-compare-wrong-id
why: 'Rule: an answer with a wrong id differs, though ids are made up.'
file: dossier/rebuild/internal/record/match.go
in: '(*matcher).value'
find: 'scenario.Equal(want, got)'
replace: 'scenario.TypeOf(want) == scenario.TypeOf(got)'
package: ./dossier/rebuild
expect: 'Compare fails a rebuild, with a route and the shortest way there for another owner''s id'
