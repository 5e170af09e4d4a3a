id: verdict-frozen-page
why: 'Rule: a page that our clock froze is equally wrong on both sides.'
file: internal/judge/perturbation.go
in: addControls
find: 'report.Verdict = Incomplete'
replace: 'report.Verdict = Pass'
package: ./internal/judge
expect: 'The clock control withholds a PASS from frozen text'
