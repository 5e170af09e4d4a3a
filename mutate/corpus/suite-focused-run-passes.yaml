id: suite-focused-run-passes
why: 'Rule: a focused spec keeps the others from running, so there is no verdict.'
file: gate/suite/ginkgo.go
in: FromGinkgo
find: 'report.SuiteHasProgrammaticFocus'
replace: 'false'
package: ./gate/suite
expect: 'a suite''s verdict is none with a focused spec'
