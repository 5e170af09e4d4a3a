id: mcp-any-token
why: |-
  Rule: a request without the token must reach no tool.
file: cmd/internal/mcp/http.go
in: (*httpHandler).authorized
find: |-
  subtle.ConstantTimeCompare(given[:], wanted[:]) == 1
replace: |-
  subtle.ConstantTimeCompare(given[:], wanted[:]) >= 0
package: ./cmd/internal/mcp
expect: |-
  the HTTP server refuses a wrong token
