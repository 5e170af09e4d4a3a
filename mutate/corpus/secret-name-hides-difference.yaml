id: secret-name-hides-difference
why: 'Fixed bug: two sides that sent other values under a name such as code passed.'
file: internal/judge/secrets.go
in: ledger.compareBlanked
find: '!credentials[name]'
replace: 'false'
package: ./gate/browsertest
expect: 'Two sides with other secrets differ in a value that only has a secret''s name, and not in a credential that is sent'
