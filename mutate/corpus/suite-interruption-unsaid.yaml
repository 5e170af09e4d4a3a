id: suite-interruption-unsaid
why: 'Rule: an interrupted suite has no verdict, and says why.'
file: internal/suite/runner/runner.go
in: 'Run'
find: 'result.Problems = []string{"the run was interrupted"}'
replace: ''
package: ./internal/suite/runner
expect: TestAnInterruptedRunHasNoVerdict
