id: rebuild-only-refusals
why: 'Fixed bug: verify passed a rebuild that answered 401 to everything.'
file: dossier/rebuild/internal/pack/unproven.go
in: '(*Package).Unproven'
find: 'len(answers[name]) == 0'
replace: 'false'
package: ./dossier/rebuild/internal/pack
expect: 'TestUnproven'
