id: mcp-any-origin
why: |-
  Rule: another site's page must not reach the server through a browser.
file: cmd/internal/mcp/http.go
in: (*door).foreign
find: |-
  !web || !d.allows(authority, port)
replace: |-
  !web && !d.allows(authority, port)
package: ./cmd/internal/mcp
expect: |-
  the HTTP server refuses another origin
