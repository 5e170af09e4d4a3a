id: redact-prose-as-query
why: 'Fixed bug: prose inside JSON was taken for a query and blanked, so different bodies shared a digest.'
file: internal/redact/url.go
in: embedded
find: 'prose.MatchString(value)'
replace: 'false'
package: ./internal/redact
expect: BodyDigest tells apart bodies that differ in prose that looks like a query
