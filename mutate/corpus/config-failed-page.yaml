id: config-failed-page
why: 'Rule: one failed page fails the run.'
file: config/report.go
in: (*Report).conclude
find: 'has(gate.Fail)'
replace: 'false'
package: ./config
expect: 'Merge takes the gravest verdict of a page that fails'
