id: redact-query-token
why: 'Rule: a token-like query value never reaches the disk.'
file: internal/redact/url.go
in: pairs
find: 'secret(unescape(name))'
replace: 'false'
package: ./internal/redact
expect: URL removes a query token
