id: allow-wrapper-is-wholesale
why: 'Fixed bug: a selector such as #app allowed the whole page.'
file: 'internal/judge/selectors.go'
in: 'marksTheTop'
find: 'slices.Contains(child.Marks, mark)'
replace: 'false'
package: './internal/judge'
expect: 'An allow entry that looks narrow is wholesale if it ever matches the body'
