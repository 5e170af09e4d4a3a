id: landing-same-address-sign-in
why: 'Rule: a sign-in form at the address asked for is no PASS under a storage state.'
file: internal/evidence/landing/landing.go
in: 'Visit.obstacleAt'
find: 'moved || v.SignedIn'
replace: 'moved'
package: ./internal/evidence/landing
expect: 'A sign-in page stands in place of the page at the same address under a storage state'
