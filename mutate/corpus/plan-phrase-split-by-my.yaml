id: plan-phrase-split-by-my
why: 'Fixed bug: "Cancel my subscription" was clicked, because of the word inside the phrase.'
file: internal/plan/wording.go
in: findPhrase
find: 'strings.ReplaceAll(text, ignored.sought, " ")'
replace: 'text + ignored.sought[:0]'
package: ./internal/plan
expect: 'Wording is read with a small word inside a phrase'
