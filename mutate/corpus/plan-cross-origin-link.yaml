id: plan-cross-origin-link
why: 'Rule: a link to another origin is declined as such.'
file: internal/explore/refusal.go
in: refuseLink
find: 'to.Host != from.Host'
replace: 'false'
package: ./internal/explore
expect: 'A click is declined on a link to another origin'
