id: secret-typed-by-step
why: 'Fixed bug: a password that a step typed was stored in the transcript.'
file: internal/pass/secrets.go
in: Result.learnObserved
find: 'r.typesSecret(action)'
replace: 'false'
package: ./gate/browsertest
expect: 'A page with secrets leaves none in its archive'
