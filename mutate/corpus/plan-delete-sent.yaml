id: plan-delete-sent
why: 'Rule: a state-changing request that an action causes is held back.'
file: internal/explore/holdback.go
in: "Writes"
find: 'slices.Contains([]string{"GET", "HEAD", "OPTIONS"}, method)'
replace: 'true'
package: ./internal/explore
expect: 'Holding back applies to a state-changing request'
