id: mcp-vitest-folder-left
why: "Fixed bug: each generate_spec left vitest's temporary folder behind."
file: dossier/rebuild/internal/vitest/vitest.go
in: Run
find: '"TMPDIR=" + scratch'
replace: '"UNUSED=" + scratch'
package: ./cmd/internal/mcp
expect: clonegate serve gives the protocol's own client every tool over stdio
