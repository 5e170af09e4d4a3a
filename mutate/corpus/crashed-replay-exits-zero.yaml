id: crashed-replay-exits-zero
why: "Fixed bug: a replay whose page had crashed exited 0, or blamed --eval."
file: internal/pass/pass.go
in: "Spec.drivePage"
find: "errors.Is(result.Stopped, drive.ErrCrashed)"
replace: "false"
package: ./internal/pass
expect: "TestCrashedPageIsNotHandedOn"
