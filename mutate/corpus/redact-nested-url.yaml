id: redact-nested-url
why: 'Rule: a token inside a URL inside a query value never reaches the disk.'
file: internal/redact/url.go
in: pairs
find: 'queryValue(value, depth)'
replace: 'value'
package: ./internal/redact
expect: URL removes a token in a nested URL
