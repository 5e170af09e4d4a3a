id: config-page-without-verdict
why: 'Rule: a page that did not load cannot pass with the rest.'
file: config/report.go
in: (*Report).conclude
find: 'has(gate.NoVerdict)'
replace: 'false'
package: ./config
expect: 'Merge takes the gravest verdict of a page with no verdict'
