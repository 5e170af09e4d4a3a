id: dossier-past-intent-closes-case
why: 'Fixed bug: "this was intentional once, but ..." closed its case as intentional.'
file: dossier/internal/signals/comments.go
in: Classify
find: 'lapsed.MatchString(text)'
replace: 'false'
package: ./dossier/internal/signals
expect: 'a comment decides nothing when the intent is past'
