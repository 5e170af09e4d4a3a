id: report-touched-on-wrong-usage
why: 'Fixed bug: wrong usage replaced the report files.'
file: cmd/internal/cli/gate.go
in: 'gateCommand'
find: 'errors.Join(err, checkShard(run, args, given.Against))'
replace: 'errors.Join(checkShard(run, args, given.Against), func() error { if err != nil { _ = files.begin() }; return err }())'
package: ./cmd/internal/cli
expect: 'TestWrongUsageTouchesNoReport'
