id: plan-unbounded
why: 'Rule: the plan is bounded on a page that keeps making controls.'
file: internal/explore/interact.go
in: (*Interaction).Next
find: 'p.left[c.isFlagged()] <= 0'
replace: 'false'
package: ./internal/explore
expect: 'The plan ends on a page that keeps making controls'
