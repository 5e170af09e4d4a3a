id: suite-focus-is-a-failure
why: 'A focused spec under --ginkgo gave FAIL.'
file: cmd/internal/runner/hook.go
in: 'hookFor'
find: 'record(suite.Focused)'
replace: '[]byte(`{"verdict": "FAIL", "specs": [{"verdict": "FAIL"}]}`)'
expect: 'TestScripts/as-go-is'
