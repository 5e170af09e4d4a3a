id: suite-unmatched-subtests-pass
why: 'Fixed bug: a filter that matched no subtest passed their parent.'
file: cmd/internal/runner/gotest.go
in: '(*eventLog).judge'
find: 'strings.Contains(output, noTestRan)'
replace: 'false'
package: ./cmd/internal/runner
expect: 'TestScripts/nothing-ran'
