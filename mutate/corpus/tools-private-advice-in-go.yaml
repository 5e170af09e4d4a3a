id: tools-private-advice-in-go
why: 'Rule: a tool advises its own argument, not a flag or a Go option.'
file: cmd/internal/tools/wording.go
in: toolsForCommands
find: '" (in Go, AllowPrivateNetwork)"'
replace: '"(unused)"'
package: ./cmd/internal/tools
expect: 'the registry words the refusal of a private address in a tool''s arguments'
