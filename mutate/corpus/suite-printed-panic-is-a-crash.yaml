id: suite-printed-panic-is-a-crash
why: 'A failing test that only printed "panic:" gave no verdict.'
file: cmd/internal/runner/gotest.go
in: '(*packageLog).crash'
find: 'testsEndLine.MatchString(own)'
replace: 'false'
expect: 'TestScripts/as-go-is'
