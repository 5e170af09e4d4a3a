id: plan-unbounded
why: 'Rule: the plan is bounded on a page that keeps making controls.'
file: internal/explore/interact.go
in: (*Interaction).Next
find: "p.isOver() || len(open) == 0"
replace: 'len(open) == 0'
package: ./internal/explore
expect: 'The plan ends on a page that keeps making controls'
