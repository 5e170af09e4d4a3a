id: redact-body-password
why: 'Rule: a digest must not confirm a guessed password.'
file: internal/redact/json.go
in: (*jsonBlanker).stringByte
find: 'secretField(value)'
replace: 'false'
package: ./internal/redact
expect: BodyDigest ignores a secret in JSON sent as text
