id: report-junit-incomplete
why: 'Rule: CI must not show INCOMPLETE as green.'
file: reports/gatereport/junit.go
in: verdictCase
find: 'Outcome: junit.Error'
replace: 'Outcome: junit.Passed'
package: ./reports/gatereport
expect: 'A gate''s JUnit is green for a PASS alone'
