id: redact-user-info
why: 'Rule: a password in a URL never reaches the disk.'
file: internal/redact/url.go
in: beforeQuery
find: 'strings.Contains(s, "@")'
replace: 'false'
package: ./internal/redact
expect: URL removes user info
