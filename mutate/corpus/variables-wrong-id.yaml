id: variables-wrong-id
why: 'Rule: a made-up value must come again wherever the reference repeats its own.'
file: internal/evidence/variables/variables.go
in: 'Check'
find: 'first.value != values[i]'
replace: 'first.value == ""'
package: ./internal/evidence/variables
expect: 'a run must repeat an id where the reference does, but not a time'
