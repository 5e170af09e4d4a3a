id: rebuild-secret-in-answer
why: 'Rule: a secret that the app serves must not be written into a test.'
file: dossier/rebuild/internal/record/text.go
in: '(*inference).text'
find: 'steady(values) && in.Withheld(first)'
replace: 'false'
package: ./dossier/rebuild/internal/record
expect: 'Expect asserts a secret only by type'
