id: mutate-chance-failure-caught
why: 'Fixed bug: a test that failed once by chance counted as a catch.'
file: mutate/evaluate.go
in: '(*workspace).confirmCatch'
find: 'outcome.State(m.Expect) == toolchain.Failed'
replace: 'outcome.State(m.Expect) != toolchain.Absent'
package: ./mutate
expect: 'a run does not credit a test that fails once by chance'
