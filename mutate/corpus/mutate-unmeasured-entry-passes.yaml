id: mutate-unmeasured-entry-passes
why: 'Rule: an entry that was not measured keeps the run from passing.'
file: mutate/report.go
in: (*Report).decide
find: '!result.Status.IsGood()'
replace: 'false'
expect: a verdict beside one caught entry NOT_APPLIED exits 2
