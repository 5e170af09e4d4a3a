id: plan-password-typed
why: 'Rule: nothing is typed into a password field.'
file: internal/explore/refusal.go
in: refuseCredential
find: 'f.Type == "password"'
replace: 'false'
package: ./internal/explore
expect: 'The rules cover typing a password'
