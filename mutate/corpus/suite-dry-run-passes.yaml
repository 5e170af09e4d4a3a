id: suite-dry-run-passes
why: 'Fixed bug: a dry run of a Ginkgo suite that does not import gatetest passed broken code.'
file: cmd/internal/runner/hook.go
in: '(*run).addHooks'
find: 'len(hooks.Replace) == 0'
replace: 'true'
package: ./cmd/internal/runner
expect: 'TestScripts/nothing-ran'
