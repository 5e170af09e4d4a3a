id: config-second-result
why: 'Rule: a later PASS must not replace a FAIL of the same page.'
file: config/report.go
in: Merge
find: 'merged.Pages[i].Verdict != NotRun'
replace: 'false'
package: ./config
expect: 'Merge refuses a second result for a page'
