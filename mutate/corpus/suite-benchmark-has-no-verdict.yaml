id: suite-benchmark-has-no-verdict
why: 'A benchmark that passed gave no verdict, because it has no end event.'
file: cmd/internal/runner/gotest.go
in: '(*eventLog).judge'
find: 'strings.HasPrefix(t.name, "Benchmark")'
replace: 'false'
expect: 'TestScripts/as-go-is'
