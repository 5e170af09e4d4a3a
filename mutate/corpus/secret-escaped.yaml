id: secret-escaped
why: 'Rule: a secret is replaced where its punctuation is escaped too.'
file: internal/redact/secrets.go
in: match
find: '!isAlphanumeric(c)'
replace: 'false'
package: ./internal/redact
expect: 'Secrets are replaced however their punctuation is escaped'
