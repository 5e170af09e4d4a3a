id: token-lifetime-unpinned
why: 'Fixed bug: a rebuild whose tokens ended after one day, not seven, passed verify and compare.'
file: dossier/rebuild/internal/record/text.go
in: 'format'
find: 'return scenario.Token{Minutes: lifetime(texts[0])}'
replace: 'return scenario.Format{Name: "jwt"}'
package: ./dossier/rebuild/internal/record
expect: 'Match notices a token that is valid for another time'
