id: allow-own-elements
why: 'Rule: a selector covers only the elements that it matches.'
file: internal/judge/allow.go
in: allowances.covering
find: 'slices.Contains(marks, a.Selector)'
replace: 'true'
package: ./internal/judge
expect: 'An allow entry covers its kinds inside its elements, and nothing else'
