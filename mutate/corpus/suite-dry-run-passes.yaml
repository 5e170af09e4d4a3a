id: suite-dry-run-passes
why: 'Fixed bug: a dry run of a Ginkgo suite that does not import gatetest passed broken code.'
file: internal/suite/runner/hook.go
in: '(*run).addHooks'
find: 'len(hooks.Replace) == 0'
replace: 'true'
package: ./internal/suite/runner
expect: 'TestScripts/nothing-ran'
