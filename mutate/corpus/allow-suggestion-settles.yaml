id: allow-suggestion-settles
why: 'Fixed bug: suggested entries left out the boxes that noise had moved.'
file: internal/judge/suggest.go
in: suggestionRounds
find: '4'
replace: '1'
package: ./internal/judge
expect: 'Suggested entries reach the boxes that the noise only carried along'
