id: empty-argument-accepted
why: 'An empty against of a tool compared the page with its own replay, and passed.'
file: cmd/internal/tools/arguments.go
in: 'isEmpty'
find: 'strings.TrimSpace(value) == ""'
replace: 'false'
package: ./cmd/internal/tools
expect: 'the registry refuses as empty blank text'
