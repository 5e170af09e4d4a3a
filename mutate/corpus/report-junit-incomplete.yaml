id: report-junit-incomplete
why: 'Rule: CI must not show INCOMPLETE as green.'
file: internal/render/gate_junit.go
in: verdictCase
find: 'Outcome: junitError'
replace: 'Outcome: junitPassed'
package: ./internal/render
expect: 'A gate''s JUnit is green for a PASS alone'
