id: suite-no-verdict-hides-failure
why: 'Fixed bug: a spec without a verdict hid the FAIL of another, where a config run did not.'
file: internal/judge/worst.go
in: 'Worst'
find: '[]Verdict{Fail, NoVerdict, Incomplete}'
replace: '[]Verdict{NoVerdict, Fail, Incomplete}'
package: ./gate/suite
expect: 'a suite''s verdict is FAIL beside a check that gave none'
