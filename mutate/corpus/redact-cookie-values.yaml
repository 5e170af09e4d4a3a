id: redact-cookie-values
why: 'Rule: only a cookie that the user named keeps its value.'
file: internal/redact/header.go
in: Rules.cookie
find: 'slices.Contains(r.KeptCookies, strings.TrimSpace(name))'
replace: 'len(r.KeptCookies) > 0'
package: ./internal/redact
expect: Header blanks cookies that are not kept
