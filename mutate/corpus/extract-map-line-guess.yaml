id: extract-map-line-guess
why: 'Rule: a position with no mapping on its own line has no original; the line before would be a guess.'
file: internal/source/sourcemap/sourcemap.go
in: (*Map).Find
find: |-
  int(s.line) != line
replace: |-
  false
package: ./internal/source/sourcemap
expect: "A source map does not guess from the line before"
