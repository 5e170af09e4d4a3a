id: identity-no-guess
why: 'Rule: elements that cannot be told apart are reported, not paired.'
file: internal/evidence/pairing.go
in: anchors
find: 'len(inA[print]) == len(inB[print])'
replace: 'len(inA[print]) > 0 && seen[print] < len(inB[print])'
package: ./internal/evidence
expect: 'Align reports the ambiguous rather than guess'
