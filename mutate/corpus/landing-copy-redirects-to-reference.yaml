id: landing-copy-redirects-to-reference
why: 'A copy that redirected to the reference passed, though it was never seen.'
file: internal/judge/landing.go
in: '(*ledger).judgeLandings'
find: 'final == finalHost(e.replay[0])'
replace: 'final == ""'
package: ./internal/judge
expect: 'TestCopyThatRedirectsToTheReferenceIsNoPass'
