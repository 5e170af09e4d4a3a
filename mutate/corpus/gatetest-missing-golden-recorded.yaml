id: gatetest-missing-golden-recorded
why: 'Rule: a missing golden is recorded only on request, or the check would pass against itself.'
file: gate/gatetest/golden.go
in: mustRecord
find: 'mode == suite.RecordGoldens && missing'
replace: 'missing'
package: ./gate/gatetest
expect: 'TestAMissingGoldenIsNoVerdict'
