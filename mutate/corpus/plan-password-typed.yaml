id: plan-password-typed
why: 'Rule: nothing is typed into a password field.'
file: internal/plan/refusal.go
in: refuseCredential
find: 'f.Type == "password"'
replace: 'false'
package: ./internal/plan
expect: 'The rules cover typing a password'
