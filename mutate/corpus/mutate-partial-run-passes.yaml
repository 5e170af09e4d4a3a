id: mutate-partial-run-passes
why: 'Rule: a run that left entries out is INCOMPLETE unless --partial-ok accepts it.'
file: mutate/report.go
in: (*Report).decide
find: 'len(r.NotRun) > 0 && !partialOK'
replace: 'false'
expect: a verdict is INCOMPLETE when entries were left out, unless that is accepted
