// Package gatereport writes a gate's report, or a config run's, as text, JUnit XML or HTML. It also words the parts that the matchers quote.
package gatereport
