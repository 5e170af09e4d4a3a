id: redact-fragment-token
why: 'Rule: a token in a fragment never reaches the disk.'
file: internal/redact/url.go
in: nestedURL
find: 'pairs(fragment, secretName, depth)'
replace: 'fragment'
package: ./internal/redact
expect: URL removes a fragment token
