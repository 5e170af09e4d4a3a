id: verdict-unstable-is-no-pass
why: 'Rule: noise proves nothing, so it cannot pass.'
file: internal/judge/rules.go
in: decide
find: 'counts[unstable] > 0'
replace: 'false'
package: ./internal/judge
expect: 'The verdict is INCOMPLETE for noise in the copy''s last pass'
