id: verdict-unstable-is-no-pass
why: 'Rule: noise proves nothing, so it cannot pass.'
file: gate/rules.go
in: decide
find: 'counts[unstable] > 0'
replace: 'false'
package: ./gate
expect: 'The verdict is INCOMPLETE for noise in the copy''s last pass'
