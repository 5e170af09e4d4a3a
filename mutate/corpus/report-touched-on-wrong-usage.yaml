id: report-touched-on-wrong-usage
why: 'Fixed bug: wrong usage replaced the report files.'
file: cmd/internal/cli/gate.go
in: 'gateCommand'
find: 'checkShard(run, args, given.Against)'
replace: 'errors.Join(files.begin(), checkShard(run, args, given.Against))'
package: ./cmd/internal/cli
expect: 'TestWrongUsageTouchesNoReport'
