id: rebuild-open-case
why: 'Rule: a package must not lock in what nobody decided.'
file: dossier/rebuild/generate.go
in: 'openCases'
find: 'len(open) == 0'
replace: 'true'
package: ./dossier/rebuild
expect: 'Generate refuses without evidence, with an open case, and over a folder'
