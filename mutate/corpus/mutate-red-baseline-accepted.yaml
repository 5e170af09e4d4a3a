id: mutate-red-baseline-accepted
why: 'Rule: a named test that is red unpatched stops the run; it would seem to catch every bug.'
file: mutate/baseline.go
in: (*workspace).whyNoTest
find: 'state == toolchain.Failed, state == toolchain.Expired, !outcome.Green'
replace: 'false'
expect: a run gives no verdict when a named test is red unpatched
