id: allow-own-kinds
why: 'Rule: a selector covers only the kinds that it lists.'
file: internal/judge/allow.go
in: allowances.covering
find: 'slices.Contains(a.Kinds, kind)'
replace: 'true'
package: ./internal/judge
expect: 'An allow entry covers its kinds inside its elements, and nothing else'
