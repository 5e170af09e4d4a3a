id: mutatecli-finding-exits-zero
why: 'Rule: a bug that survives fails the command.'
file: cmd/internal/mutatecli/output.go
in: (*outputs).publish
find: 'report.Verdict.ExitCode()'
replace: '0'
package: ./cmd/internal/mutatecli
expect: TestScripts/run
