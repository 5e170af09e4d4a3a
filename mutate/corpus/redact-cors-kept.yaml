id: redact-cors-kept
why: 'Rule: CORS headers stay, or a replay refuses what the live page was allowed.'
file: internal/redact/header.go
in: Rules.Header
find: 'strings.HasPrefix(name, "access-control-")'
replace: 'false'
package: ./internal/redact
expect: Header keeps CORS
