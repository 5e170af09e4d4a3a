id: allow-wholesale-pixels
why: 'Rule: pixels:viewport would allow every picture.'
file: internal/judge/allow.go
in: Allow.problem
find: 'Kind(kind) == Pixels'
replace: 'false'
package: ./internal/judge
expect: 'An allow entry is refused for the whole screen'
