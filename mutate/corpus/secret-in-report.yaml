id: secret-in-report
why: 'Fixed bug: tokens in the page went into every report.'
file: internal/pass/secrets.go
in: 'WithoutSecrets'
find: '!secrets.Empty()'
replace: 'false'
package: ./gate/browsertest
expect: 'Two sides with other secrets leak none in any report'
