id: dossier-letter-case-before-folder
why: 'Fixed bug: an import of ./users gave Users.js although users/index.js exists.'
file: dossier/internal/source/resolve.go
in: (*Repo).resolveFile
find: 'ok && len(r.Under(target)) == 0'
replace: 'ok'
package: ./dossier/internal/source
expect: 'a repo resolves a folder before a file in other letter case'
