id: plan-repeats-first
why: 'Rule: code that has not run goes before repeats, or a long list hides a wrong handler.'
file: internal/explore/interact.go
in: (*Interaction).rank
find: 'cmp.Compare(b.novelty, a.novelty)'
replace: '0'
package: ./internal/explore
expect: 'The plan runs new code before repeats, and bounds the repeats'
