id: plan-twin-skipped
why: 'Fixed bug: when the first of two like controls changed its name, the second took its place among the tried and was never operated.'
file: internal/explore/interact.go
in: (*Interaction).recognise
find: 'known != nil && known.now.ID == c.ID && !taken[known]'
replace: 'false'
package: ./internal/explore
expect: 'The plan operates the second of two twins after the first has changed its name'
