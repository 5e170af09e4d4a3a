id: rebuild-login-redirect-accepted
why: 'Rule: a request that is sent to the login was not accepted, or its route would count as tested.'
file: dossier/rebuild/internal/scenario/run.go
in: 'Response.Accepted'
find: '!loginPath.MatchString(r.Header("location"))'
replace: 'true'
package: ./dossier/rebuild/internal/scenario
expect: 'a run does not take a redirect to the login for acceptance'
