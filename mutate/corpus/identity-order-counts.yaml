id: identity-order-counts
why: 'Rule: siblings that swap places must not all be paired.'
file: internal/evidence/pairing.go
in: inOrder
find: 'pairs[ends[k]].b >= p.b'
replace: 'false && pairs[ends[k]].b >= p.b'
package: ./internal/evidence
expect: 'Align keeps every element of every pass, once and in order'
