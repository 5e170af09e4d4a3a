id: allow-wholesale-field
why: 'Rule: text:* would allow every text.'
file: gate/allow.go
in: Allow.problem
find: 'strings.Contains(target, "*")'
replace: 'false'
package: ./gate
expect: 'An allow entry is refused for every text'
