id: mcp-line-unbounded
why: "Fixed bug: a line without an end filled the MCP server's memory."
file: cmd/internal/mcp/lines.go
in: "(*boundedLines).Read"
find: "r.unended > maxLineBytes"
replace: "false"
package: ./cmd/internal/cli
expect: "TestOversizedInputIsRefused/MCP message"
