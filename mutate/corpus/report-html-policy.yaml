id: report-html-policy
why: 'Rule: a report must not load or run anything of a page.'
file: reports/gatereport/html.go
in: writeGateDocument
find: 'd.Style, d.Script, d.Version = template.CSS(sheet), template.JS(script), version.String()'
replace: 'd.Style, d.Script, d.Version, d.Policy = template.CSS(sheet), template.JS(script), version.String(), ""'
package: ./reports/gatereport
expect: 'A gate''s HTML keeps a page''s text as text, and loads nothing'
