id: report-stale-pass
why: 'Rule: after an error, the report files say why there is no verdict.'
file: cmd/internal/cli/gate_files.go
in: '(*reportFiles).publishOne'
find: 'f.publishRun(cmd, redact.URL(target), nil, err)'
replace: 'err'
package: ./cmd/internal/cli
expect: 'TestGateLeavesNoStaleReport'
