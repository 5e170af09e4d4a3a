id: rebuild-login-redirect-accepted
why: 'Rule: a request that is sent to the login was not accepted, or its route would count as tested.'
file: dossier/rebuild/internal/derive/learn.go
in: accepted
find: '!loginPath.MatchString(response.Header("location"))'
replace: 'true'
package: ./dossier/rebuild/internal/derive
expect: TestARedirectToTheLoginIsARefusal
