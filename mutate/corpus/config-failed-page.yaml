id: config-failed-page
why: 'Rule: one failed page fails the run.'
file: config/report.go
in: '(*Report).conclude'
find: 'verdicts = append(verdicts, page.Verdict)'
replace: 'if page.Verdict == gate.Fail { page.Verdict = gate.Pass }; verdicts = append(verdicts, page.Verdict)'
package: ./config
expect: 'Merge takes the gravest verdict of a page that fails'
