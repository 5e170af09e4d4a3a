id: pass-panic-ends-process
why: "Fixed bug: a panic in a pass ended the process by a signal, not with the exit code for no verdict."
file: internal/pass/pass.go
in: "run"
find: "recover()"
replace: "any(nil)"
package: ./internal/drive/clocktest
expect: "turns a panic in a pass into an error"
