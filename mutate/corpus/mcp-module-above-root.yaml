id: mcp-module-above-root
why: |-
  Rule: run_mutations reads the whole module, whose root may lie above the allowed folder.
file: cmd/internal/tools/run_mutations.go
in: mutationsNeeds
find: |-
  []string{in.Path, root, corpus}
replace: |-
  []string{in.Path, corpus}
package: ./cmd/internal/mcp
expect: |-
  the HTTP server keeps every path of every tool under the allowed ones
