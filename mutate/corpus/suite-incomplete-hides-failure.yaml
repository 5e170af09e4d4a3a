id: suite-incomplete-hides-failure
why: 'Rule: a FAIL outweighs an INCOMPLETE that comes after it.'
file: internal/judge/worst.go
in: 'Worst'
find: '[]Verdict{Fail, NoVerdict, Incomplete}'
replace: '[]Verdict{Incomplete, Fail, NoVerdict}'
package: ./gate/suite
expect: 'a suite''s verdict is FAIL beside INCOMPLETE'
