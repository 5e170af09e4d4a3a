id: plan-list-cleared-early
why: 'Fixed bug: a list was cleared before its rows'' handlers had run.'
file: internal/explore/interact.go
in: (*Interaction).rank
find: '-first(choice.Resets)'
replace: '0'
package: ./internal/explore
expect: 'The plan clears a list only after its rows have had their turn'
