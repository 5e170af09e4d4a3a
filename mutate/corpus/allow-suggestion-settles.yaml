id: allow-suggestion-settles
why: 'Fixed bug: suggested entries left out the boxes that noise had moved.'
file: gate/suggest.go
in: suggestionRounds
find: '4'
replace: '1'
package: ./gate
expect: 'Suggested entries reach the boxes that the noise only carried along'
