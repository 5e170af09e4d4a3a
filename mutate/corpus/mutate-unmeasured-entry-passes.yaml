id: mutate-unmeasured-entry-passes
why: 'Rule: an entry that was not measured keeps the run from passing.'
file: mutate/report.go
in: 'Status.Verdict'
find: 'gate.Incomplete'
replace: 'gate.Pass'
expect: a verdict beside one caught entry NOT_APPLIED exits 2
