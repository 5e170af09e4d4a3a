id: verdict-tolerance-is-bounded
why: 'Rule: a tolerance as wide as the screen would pass anything.'
file: internal/settings/tolerance.go
in: Tolerance.Validate
find: 't.Pixels > 100_000'
replace: 'false'
package: ./internal/judge
expect: 'A tolerance is refused if it would let anything through'
