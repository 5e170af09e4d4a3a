id: plan-menu-not-reopened
why: 'Fixed bug: a menu that closes after a choice had only its first item tried.'
file: internal/explore/interact.go
in: (*Interaction).Next
find: 'append(open, p.reopeners()...)'
replace: 'open'
package: ./internal/explore
expect: 'The plan opens a menu again for each of its items'
