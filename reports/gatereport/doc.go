// Package gatereport writes a gate's report, or a config run's, as text, JUnit XML, Markdown, annotations or HTML. It also words the parts that the matchers quote.
package gatereport
