id: matchers-incomplete-judged
why: 'Rule: an INCOMPLETE report satisfies neither To nor NotTo(BeEquivalent()).'
file: matchers/be_equivalent.go
in: BeEquivalent
find: 'r.Verdict == gate.Incomplete'
replace: 'false'
package: ./matchers
expect: 'a matcher refuses an INCOMPLETE report'
