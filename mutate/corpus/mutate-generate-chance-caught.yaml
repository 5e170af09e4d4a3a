id: mutate-generate-chance-caught
why: 'Rule: a test that fails only once has not caught a mutant.'
file: mutate/generate_judge.go
in: '(*generation).confirm'
find: '!failed(again)'
replace: '!failed(again) && false'
package: ./mutate
expect: 'a generated mutant is judged flaky if its test fails only once'
