id: allow-wholesale-field
why: 'Rule: text:* would allow every text.'
file: internal/judge/allow.go
in: Allow.problem
find: 'strings.Contains(target, "*")'
replace: 'false'
package: ./internal/judge
expect: 'An allow entry is refused for every text'
