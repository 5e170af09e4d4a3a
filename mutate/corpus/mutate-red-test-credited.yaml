id: mutate-red-test-credited
why: 'Rule: a test that fails without the patch too has caught nothing.'
file: mutate/evaluate.go
in: newFailures
find: 'baseline.State(name) != toolchain.Passed && !baseline.Green'
replace: 'false'
expect: a run of go tests does not credit a test that is red anyway
