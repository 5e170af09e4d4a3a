id: dossier-reads-outside-repo
why: 'Rule: a link or an import must not bring a file from outside the repo into its evidence.'
file: dossier/internal/source/repo.go
in: (*Repo).Read
find: '!r.holds(full)'
replace: 'false'
package: ./dossier/internal/source
expect: 'a repo reads nothing outside itself'
