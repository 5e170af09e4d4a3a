id: tools-private-advice-in-go
why: 'Rule: a tool advises its own argument, not a flag or a Go option.'
file: cmd/internal/tools/reply.go
in: 'Tool.obtain'
find: 't.terms().Error(err)'
replace: 'wording.Terms{Setting: func(string, []string) string { return "a flag" }}.Error(err)'
package: ./cmd/internal/tools
expect: 'the registry words the refusal of a private address in a tool''s arguments'
