id: mcp-code-runs-unasked
why: |-
  Rule: only the operator can let an HTTP client run a repo's code.
file: cmd/internal/tools/policy.go
in: Policy.Check
find: |-
  needs.RunsCode && !p.RunCode
replace: |-
  false
package: ./cmd/internal/mcp
expect: |-
  clonegate serve keeps private addresses and a repo's code off over HTTP, whatever the arguments
