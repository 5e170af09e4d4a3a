id: mutatecli-finding-exits-zero
why: 'Rule: a bug that survives fails the command.'
file: internal/mutatecli/output.go
in: (*outputs).publish
find: 'report.Verdict.ExitCode()'
replace: '0'
package: ./internal/mutatecli
expect: TestScripts/run
