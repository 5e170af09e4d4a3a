id: allow-wrapper-is-wholesale
why: 'Fixed bug: a selector such as #app allowed the whole page.'
file: gate/gate.go
in: Check
find: 'refuseWholesale(o.allows, slices.Concat(r.comparison.live, r.comparison.replay))'
replace: 'refuseWholesale(o.allows, nil)'
package: ./config
expect: 'A config in a browser gives no verdict for a selector that is invalid or covers the page'
