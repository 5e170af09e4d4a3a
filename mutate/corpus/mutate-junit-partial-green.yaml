id: mutate-junit-partial-green
why: 'Fixed bug: the JUnit file of a merge that lacked a shard was green.'
file: reports/mutatereport/junit.go
in: 'JUnit'
find: 'report.Verdict == gate.Incomplete'
replace: 'false'
package: ./cmd/internal/mutatecli
expect: 'TestScripts/run'
