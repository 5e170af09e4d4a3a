id: rebuild-old-package-passes
why: 'Rule: a package without a list of what is unproven earns no PASS by that.'
file: dossier/rebuild/internal/pack/unproven.go
in: 'ReadUnproven'
find: '!titleOfSuccess.Match(code)'
replace: 'false'
package: ./dossier/rebuild
expect: 'Verify does not pass a package of version 1 whose tests saw only refusals'
