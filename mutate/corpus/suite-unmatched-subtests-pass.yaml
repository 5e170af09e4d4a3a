id: suite-unmatched-subtests-pass
why: 'Fixed bug: a filter that matched no subtest passed their parent.'
file: internal/suite/runner/gotest.go
in: '(*eventLog).judge'
find: 'strings.Contains(output, noTestRan)'
replace: 'false'
package: ./internal/suite/runner
expect: 'TestScripts/nothing-ran'
