id: mutate-leftover-failure-caught
why: 'Fixed bug: a test that passes only its first run seemed to catch every bug.'
file: mutate/evaluate.go
in: '(*workspace).confirmCatch'
find: 'after.State(m.Expect) != toolchain.Passed'
replace: 'false'
package: ./mutate
expect: 'a run does not credit a test that passes only its first run'
