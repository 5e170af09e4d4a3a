id: allow-names-whole-field
why: 'Rule: an entry must not cover the fields whose names it begins.'
file: internal/judge/allow.go
in: newAllowances
find: '`(\[.*\])?$`'
replace: '``'
package: ./internal/judge
expect: 'An allow entry covers the field that it names, and no other'
