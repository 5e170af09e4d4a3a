id: digest-deep-elements-dropped
why: "Fixed bug: elements past the depth limit were left out without a word, so a difference in them could pass."
file: internal/evidence/builder.go
in: "(*Builder).node"
find: |-
  b.tooDeep = true
replace: |-
  b.tooDeep = false
package: ./internal/evidence
expect: "Building trees says when it has left out what lies too deep"
