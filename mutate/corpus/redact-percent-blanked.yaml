id: redact-percent-blanked
why: 'Fixed bug: a value with a percent sign or a quote was searched until the nesting limit blanked it, so different requests shared a key.'
file: internal/redact/url.go
in: embedded
find: 'unescape(value) != value'
replace: 'true'
package: ./internal/redact
expect: URL keeps every byte of a value with a percent sign or a quote
