id: plan-delete-sent
why: 'Rule: a state-changing request that an action causes is held back.'
file: internal/plan/holdback.go
in: "Writes"
find: 'slices.Contains([]string{"GET", "HEAD", "OPTIONS"}, method)'
replace: 'true'
package: ./internal/plan
expect: 'Holding back applies to a state-changing request'
