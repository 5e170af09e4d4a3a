id: mutate-skipped-test-accepted
why: 'Rule: a skipped test is NO_SUCH_TEST.'
file: mutate/baseline.go
in: (*workspace).whyNoTest
find: 'state == toolchain.Skipped'
replace: 'false'
expect: a run of go tests reports a test that is skipped
