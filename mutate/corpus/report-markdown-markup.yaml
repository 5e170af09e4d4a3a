id: report-markdown-markup
why: 'Rule: a page''s text stays text in the summary for a pull request.'
file: reports/gatereport/markdown.go
in: 'escaped'
find: 'html.EscapeString'
replace: 'html.UnescapeString'
package: ./reports/gatereport
expect: 'A gate''s Markdown keeps a page''s text inside code, in blocks of HTML'
