id: empty-option-accepted
why: 'An empty gate.Against compared the page with its own replay, and passed.'
file: gate/options.go
in: 'gather'
find: 'o.refused != nil'
replace: 'false'
package: ./gate
expect: 'TestEmptyAndIgnoredOptionsAreRefused'
