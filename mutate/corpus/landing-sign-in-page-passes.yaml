id: landing-sign-in-page-passes
why: 'With a lapsed session both sides showed the sign-in page, and a broken copy passed.'
file: internal/judge/compare.go
in: 'judgeOnce'
find: 'l.judgeLandings(e)'
replace: '_ = e'
package: ./internal/judge
expect: 'TestObstacleRulesOutPass'
