id: matchers-misspelt-selector-passes
why: 'Rule: a wrong selector is an error even if there is no field to try it on, or NotTo would pass.'
file: matchers/select.go
in: selection.filter
find: 'one.mistake != nil'
replace: 'false'
package: ./matchers
expect: 'a matcher refuses a misspelt kind'
