id: redact-folded-cookie
why: 'Fixed bug: a kept cookie sheltered the one that was folded after it.'
file: internal/redact/header.go
in: Rules.setCookies
find: 'r.cookie(first) == first'
replace: 'false'
package: ./internal/redact
expect: Header blanks a cookie folded straight after a kept one
