id: tools-config-widens-policy
why: 'Rule: a config file can ask an MCP server for no more than an argument can.'
file: cmd/internal/tools/check_equivalence.go
in: init
find: 'in.given = page.Values'
replace: '_ = page'
expect: 'a reply lets a config ask for no more than an argument can'
