id: allow-class-on-body
why: 'Rule: a class that the body gains later covers the whole page.'
file: internal/judge/selectors.go
in: findWholesale
find: 'marksTheTop(elements.Of(checkpoint.Root, view.Site{}), a.Selector)'
replace: 'marksTheTop(elements.Of(checkpoint.Root, view.Site{}), "")'
package: ./internal/judge
expect: 'An allow entry that looks narrow is wholesale if it ever matches the body'
