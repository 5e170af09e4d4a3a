id: mcp-links-unresolved
why: |-
  Rule: a link under an allowed folder must not lead a tool out of it.
file: cmd/internal/tools/policy.go
in: nearestExisting
find: |-
  filepath.EvalSymlinks(place)
replace: |-
  filepath.Abs(place)
package: ./cmd/internal/tools
expect: |-
  a policy refuses a new folder behind such a link
