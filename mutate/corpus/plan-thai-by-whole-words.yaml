id: plan-thai-by-whole-words
why: 'Rule: Thai has no spaces between words, so its wording matches anywhere.'
file: internal/explore/wording.go
in: column
find: '!row.spaced'
replace: 'false'
package: ./internal/explore
expect: 'Wording is read in Thai'
