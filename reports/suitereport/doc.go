// Package suitereport writes the result of a test suite as text, JSON, JUnit XML or Markdown.
package suitereport
