id: allow-wholesale-pixels
why: 'Rule: pixels:viewport would allow every picture.'
file: gate/allow.go
in: Allow.problem
find: 'Kind(kind) == Pixels'
replace: 'false'
package: ./gate
expect: 'An allow entry is refused for the whole screen'
