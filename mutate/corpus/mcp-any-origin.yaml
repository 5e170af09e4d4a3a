id: mcp-any-origin
why: |-
  Rule: another site's page must not reach the server through a browser.
file: cmd/internal/mcp/http.go
in: (*httpHandler).foreign
find: |-
  !web || !h.allows(authority, port)
replace: |-
  !web && !h.allows(authority, port)
package: ./cmd/internal/mcp
expect: |-
  the HTTP server refuses another origin
