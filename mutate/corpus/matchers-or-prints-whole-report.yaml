id: matchers-or-prints-whole-report
why: 'Fixed bug: under Or, Gomega printed every field of the report.'
file: matchers/matchers.go
in: describeReport
find: 'err != nil'
replace: 'err != nil || report != nil'
package: ./matchers
expect: 'a message stays short for thousands of differences under Or'
