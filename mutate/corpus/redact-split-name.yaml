id: redact-split-name
why: 'Fixed bug: SAMLResponse was split at its capitals and not known as a secret.'
file: internal/redact/names.go
in: secretName
find: 'secretWords[whole]'
replace: 'false'
package: ./internal/redact
expect: URL knows secret names however they are spelled
