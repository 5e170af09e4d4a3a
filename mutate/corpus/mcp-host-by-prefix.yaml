id: mcp-host-by-prefix
why: |-
  Rule: Host must equal a listed name, or a rebound domain reaches the server.
file: cmd/internal/mcp/http.go
in: (*httpHandler).allows
find: |-
  host.name == asked.name
replace: |-
  strings.HasPrefix(asked.name, host.name)
package: ./cmd/internal/mcp
expect: |-
  the HTTP server refuses a host that only starts like a listed one
