id: mcp-argument-opens-private-network
why: |-
  Rule: only the operator can open private addresses to an HTTP client.
file: cmd/internal/tools/policy.go
in: Policy.Check
find: |-
  needs.PrivateNetwork && !p.PrivateNetwork
replace: |-
  needs.PrivateNetwork && !p.PrivateNetwork && p.RunCode
package: ./cmd/internal/mcp
expect: |-
  clonegate serve keeps private addresses and a repo's code off over HTTP, whatever the arguments
