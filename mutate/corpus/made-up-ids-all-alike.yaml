id: made-up-ids-all-alike
why: "Rule: the copy must repeat an id where the reference does."
file: internal/evidence/variables/tokens.go
in: "Names"
find: "counts[t.Shape]++"
replace: "counts[t.Shape] = 1"
package: ./internal/judge
expect: "A made-up value must be repeated where the reference repeats it"
