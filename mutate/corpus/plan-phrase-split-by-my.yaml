id: plan-phrase-split-by-my
why: 'Fixed bug: "Cancel my subscription" was clicked, because of the word inside the phrase.'
file: internal/explore/wording.go
in: findPhrase
find: 'strings.ReplaceAll(text, ignored.sought, " ")'
replace: 'text + ignored.sought[:0]'
package: ./internal/explore
expect: 'Wording is read with a small word inside a phrase'
