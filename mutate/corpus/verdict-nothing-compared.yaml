id: verdict-nothing-compared
why: 'Rule: a run that compared nothing has shown nothing.'
file: internal/judge/rules.go
in: decide
find: 'counts[equal] == 0'
replace: 'false'
package: ./internal/judge
expect: 'The verdict is INCOMPLETE when nothing was compared'
