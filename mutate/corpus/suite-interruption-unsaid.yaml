id: suite-interruption-unsaid
why: 'Rule: an interrupted suite has no verdict, and says why.'
file: cmd/internal/runner/runner.go
in: 'Run'
find: 'result.Problems = []string{"the run was interrupted"}'
replace: ''
package: ./cmd/internal/runner
expect: TestAnInterruptedRunHasNoVerdict
