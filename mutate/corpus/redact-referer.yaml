id: redact-referer
why: 'Rule: a token in Referer or Location never reaches the disk.'
file: internal/redact/header.go
in: Rules.Header
find: 'URL(value)'
replace: 'value'
package: ./internal/redact
expect: Header blanks a token in Referer
