id: report-touched-on-wrong-usage
why: 'Fixed bug: wrong usage replaced the report files.'
file: cmd/internal/cli/gate_files.go
in: '(*gateFlags).beginReports'
find: 'g.override(&config.Page{})'
replace: 'nil'
package: ./cmd/internal/cli
expect: 'TestWrongUsageTouchesNoReport'
