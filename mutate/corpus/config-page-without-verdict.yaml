id: config-page-without-verdict
why: 'Rule: a page that did not load cannot pass with the rest.'
file: config/report.go
in: '(*Report).conclude'
find: 'verdicts = append(verdicts, page.Verdict)'
replace: 'if page.Verdict == gate.NoVerdict { page.Verdict = gate.Pass }; verdicts = append(verdicts, page.Verdict)'
package: ./config
expect: 'Merge takes the gravest verdict of a page with no verdict'
