id: allow-invalid-selector
why: 'Fixed bug: an invalid selector made every checkpoint unreadable, with no word of the entry.'
file: 'internal/judge/allow.go'
in: 'Allow.problem'
find: 'view.ParseSelector(a.Selector)'
replace: 'view.ParseSelector("p")'
package: ./config
expect: 'A config in a browser gives no verdict for a selector that is invalid or covers the page'
