id: secret-in-stored-body
why: 'Fixed bug: tokens in response bodies went into archives.'
file: archive/secrets.go
in: Writer.replaceSecrets
find: 'secrets.Empty()'
replace: 'true'
package: ./gate/browsertest
expect: 'A page with secrets leaves none in its archive'
