id: suite-summary-markup
why: 'Rule: a page''s text stays text in the step summary.'
file: reports/suitereport/markdown.go
in: summaryText
find: 'html.EscapeString'
replace: 'html.UnescapeString'
package: ./reports/suitereport
expect: 'a suite''s result keeps a page''s text as text in the summary'
