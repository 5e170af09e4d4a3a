id: verdict-words-are-no-numbers
why: 'Rule: a tolerance must not make two words agree.'
file: internal/judge/rules.go
in: within
find: 'as != nil'
replace: 'true'
package: ./internal/judge
expect: 'A tolerance does not make words agree'
