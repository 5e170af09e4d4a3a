id: suite-empty-run-passes
why: 'Rule: a run in which no spec ran is no PASS.'
file: internal/suite/result.go
in: (*Package).Settle
find: 'len(p.Problems) > 0'
replace: 'false'
package: ./internal/suite
expect: 'a suite''s verdict is none if no spec ran'
