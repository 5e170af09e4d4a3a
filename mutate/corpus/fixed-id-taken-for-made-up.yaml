id: fixed-id-taken-for-made-up
why: "Rule: an id that the reference never changes is still compared."
file: internal/evidence/variables/tokens.go
in: "Known.MadeUp"
find: "!fixed"
replace: "(fixed || true)"
package: ./internal/judge
expect: "A made-up value does not excuse an id that the reference never changes"
