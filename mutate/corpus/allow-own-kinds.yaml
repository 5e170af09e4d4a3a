id: allow-own-kinds
why: 'Rule: a selector covers only the kinds that it lists.'
file: gate/allow.go
in: allowances.covering
find: 'slices.Contains(a.Kinds, kind)'
replace: 'true'
package: ./gate
expect: 'An allow entry covers its kinds inside its elements, and nothing else'
