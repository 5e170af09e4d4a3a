id: identity-steady-side
why: 'Fixed bug: among twins, passes that saw the same were paired differently, which turned a FAIL into noise.'
file: internal/evidence/pairing.go
in: Align
find: 'alike >= 0'
replace: 'false && alike >= 0'
package: ./internal/evidence
expect: 'Align treats passes that saw the same alike, so that a steady side never looks unstable'
