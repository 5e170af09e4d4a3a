id: plan-unbounded
why: 'Rule: the plan is bounded on a page that keeps making controls.'
file: internal/plan/interact.go
in: (*Interaction).Next
find: 'p.steps >= MaxSteps || len(open) == 0'
replace: 'len(open) == 0'
package: ./internal/plan
expect: 'The plan ends on a page that keeps making controls'
