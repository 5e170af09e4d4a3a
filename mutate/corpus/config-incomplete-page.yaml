id: config-incomplete-page
why: 'Rule: one incomplete page leaves the run incomplete.'
file: config/report.go
in: '(*Report).conclude'
find: 'verdicts = append(verdicts, page.Verdict)'
replace: 'if page.Verdict == gate.Incomplete { page.Verdict = gate.Pass }; verdicts = append(verdicts, page.Verdict)'
package: ./config
expect: 'Merge takes the gravest verdict of an incomplete page'
