id: mutate-ordered-spec-red
why: 'Fixed bug: a spec that needs an earlier one of its Ordered container was reported as red.'
file: mutate/baseline.go
in: '(*workspace).ways'
find: 'len(earlier) == 0'
replace: 'len(earlier) >= 0'
package: ./mutate
expect: 'a run of Ginkgo specs runs what a spec of an Ordered container needs'
