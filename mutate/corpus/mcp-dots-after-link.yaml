id: mcp-dots-after-link
why: |-
  Rule: after a link, ".." leaves the allowed folder although the cleaned path stays inside.
file: cmd/internal/tools/policy.go
in: Policy.Check
find: |-
  slices.Contains(strings.Split(filepath.ToSlash(path), "/"), "..")
replace: |-
  false
package: ./cmd/internal/tools
expect: |-
  a policy refuses the parent of a link
