id: mcp-root-by-prefix
why: |-
  Rule: /work-not does not lie under /work.
file: cmd/internal/tools/policy.go
in: Policy.covers
find: |-
  filepath.IsLocal(below)
replace: |-
  below != "" && strings.HasPrefix(place, root)
package: ./cmd/internal/tools
expect: |-
  a policy refuses a folder whose name only starts like a root
