id: report-stale-pass
why: 'Rule: after an error, an earlier run''s PASS must not stay in the report files.'
file: internal/cli/gate_files.go
in: (*reportFiles).publishOne
find: 'f.publishRun(cmd, redact.URL(target), nil, err)'
replace: 'err'
package: ./internal/cli
expect: 'TestGateLeavesNoStaleReport'
