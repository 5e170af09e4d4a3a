id: mutate-junit-partial-green
why: 'Fixed bug: the JUnit file of a merge that lacked a shard was green.'
file: internal/render/mutate_junit.go
in: 'MutationsJUnit'
find: 'report.Verdict == gate.Incomplete'
replace: 'false'
package: ./cmd/internal/mutatecli
expect: 'TestScripts/run'
