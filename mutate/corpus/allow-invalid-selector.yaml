id: allow-invalid-selector
why: 'Fixed bug: an invalid selector made every checkpoint unreadable, with no word of the entry.'
file: gate/passes.go
in: "(*run).driveJourney"
find: 'first.Prepare = r.checkSelectors'
replace: ''
package: ./config
expect: 'A config in a browser gives no verdict for a selector that is invalid or covers the page'
