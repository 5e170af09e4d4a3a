id: redact-digest-salt
why: 'Rule: digests are salted, so that no table of known bodies reads them.'
file: internal/redact/body.go
in: Rules.newHash
find: '[]byte(r.Salt)'
replace: 'nil'
package: ./internal/redact
expect: BodyDigest depends on the salt
