id: suite-empty-run-passes
why: 'Rule: a run in which no spec ran is no PASS.'
file: gate/suite/result.go
in: (*Package).Settle
find: 'len(p.Problems) > 0'
replace: 'false'
package: ./gate/suite
expect: 'a suite''s verdict is none if no spec ran'
