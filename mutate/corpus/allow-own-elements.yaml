id: allow-own-elements
why: 'Rule: a selector covers only the elements that it matches.'
file: gate/allow.go
in: allowances.covering
find: 'slices.Contains(marks, a.mark)'
replace: 'true'
package: ./gate
expect: 'An allow entry covers its kinds inside its elements, and nothing else'
