id: dossier-damaged-file-overwritten
why: 'Rule: a file that is not what we wrote may hold people''s answers, and is never replaced.'
file: dossier/store.go
in: readFile
find: 'err = into.check()'
replace: ''
package: ./dossier
expect: 'the stored dossier is named and never overwritten when it is something else'
