id: report-junit-missing-pages
why: 'Rule: CI must not show a run with missing pages as green.'
file: reports/gatereport/run.go
in: RunJUnit
find: 'len(suites) < len(run.Pages)'
replace: 'false'
package: ./reports/gatereport
expect: 'A gate''s JUnit is not green while pages are missing'
