id: report-junit-missing-pages
why: 'Rule: CI must not show a run with missing pages as green.'
file: internal/render/gate_run.go
in: GateRunJUnit
find: 'len(suites) < len(run.Pages)'
replace: 'false'
package: ./internal/render
expect: 'A gate''s JUnit is not green while pages are missing'
