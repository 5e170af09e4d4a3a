id: pairing-drifts-over-noise
why: 'Fixed bug: rows that a server shuffled were paired into a steady difference, and gave a FAIL.'
file: internal/evidence/pairing.go
in: AlignSides
find: 'slices.ContainsFunc(passes, otherShape)'
replace: 'otherShape != nil'
package: ./internal/evidence
expect: 'Two sides'' siblings pair by place where a side varies by itself'
