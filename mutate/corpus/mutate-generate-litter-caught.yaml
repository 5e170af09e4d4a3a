id: mutate-generate-litter-caught
why: 'Rule: a test that fails without the mutant too has not caught it.'
file: mutate/generate_judge.go
in: '(*generation).confirm'
find: 'after.Green && !failed(after)'
replace: 'true'
package: ./mutate
expect: 'a generated mutant is judged flaky if it leaves the test failing'
