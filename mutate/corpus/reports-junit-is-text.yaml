id: reports-junit-is-text
why: 'Rule: the public JUnit writer writes JUnit, or CI would read no failure.'
file: reports/reports.go
in: GateJUnit
find: 'gatereport.JUnit'
replace: 'gatereport.Text'
package: ./reports
expect: TestEachWriterGivesItsFormat
