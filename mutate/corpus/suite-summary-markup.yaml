id: suite-summary-markup
why: 'Rule: a page''s text stays text in the step summary.'
file: internal/render/suite_markdown.go
in: summaryText
find: 'html.EscapeString'
replace: 'html.UnescapeString'
package: ./internal/render
expect: 'a suite''s result keeps a page''s text as text in the summary'
