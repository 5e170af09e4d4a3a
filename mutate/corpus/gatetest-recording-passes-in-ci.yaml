id: gatetest-recording-passes-in-ci
why: 'Rule: in CI, a check that only recorded its golden gives no verdict.'
file: gate/gatetest/golden.go
in: refuseInCI
find: 'ci != ""'
replace: 'ci == "never"'
package: ./gate/gatetest
expect: 'TestRecordingInCIIsNoVerdict'
