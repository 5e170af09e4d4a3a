id: config-incomplete-page
why: 'Rule: one incomplete page leaves the run incomplete.'
file: config/report.go
in: (*Report).conclude
find: 'has(gate.Incomplete)'
replace: 'false'
package: ./config
expect: 'Merge takes the gravest verdict of an incomplete page'
