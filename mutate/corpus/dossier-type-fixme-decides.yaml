id: dossier-type-fixme-decides
why: 'Fixed bug: a FIXME on a compiler directive decided that the behaviour of its routes was a bug.'
file: dossier/internal/signals/comments.go
in: Classify
find: 'marked && strings.HasPrefix(text, "@ts-")'
replace: 'false'
package: ./dossier/internal/signals
expect: 'a comment decides nothing when it is about types or tidiness'
