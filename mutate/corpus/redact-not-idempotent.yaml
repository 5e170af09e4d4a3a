id: redact-not-idempotent
why: 'Fixed bug: a second redaction could change a stored URL, which then no longer matched its request.'
file: internal/redact/url.go
in: URL
find: 'clean == raw'
replace: 'clean == raw || nestedURL(clean, 0) != clean'
package: ./internal/redact
expect: URL removes what only a first removal exposes
