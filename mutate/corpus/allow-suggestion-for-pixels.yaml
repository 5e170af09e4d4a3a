id: allow-suggestion-for-pixels
why: 'Fixed bug: noise in pixels alone got no suggested entry.'
file: internal/judge/suggest.go
in: suggestAllows
find: 'a.coverPixels(unstable)'
replace: ''
package: ./internal/judge
expect: 'Suggested entries find the element behind noise in pixels alone'
