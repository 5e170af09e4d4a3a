id: redact-authorization
why: 'Rule: a token-like header never reaches the disk.'
file: internal/redact/header.go
in: Rules.Header
find: 'secretName(name)'
replace: 'false'
package: ./internal/redact
expect: Header blanks a token-like header
