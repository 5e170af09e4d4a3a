id: verdict-words-are-no-numbers
why: 'Rule: a tolerance must not make two words agree.'
file: gate/rules.go
in: within
find: 'as != nil'
replace: 'true'
package: ./gate
expect: 'A tolerance does not make words agree'
