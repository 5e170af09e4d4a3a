id: gatetest-dry-run-passes
why: 'Fixed bug: under go test, RunSpecs passed although no spec ran.'
file: gate/gatetest/gatetest.go
in: 'RunSpecs'
find: 'problem != ""'
replace: 'false'
package: ./cmd/internal/runner
expect: 'TestScripts/binary'
