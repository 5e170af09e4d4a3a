id: killed-gate-leaves-temp-files
why: "Fixed bug: a gate that was killed left its archive in the temporary directory for good."
file: internal/sys/tempdir/tempdir.go
in: "Make"
find: "dismissJanitor := removeAfterExit(dir)"
replace: "dismissJanitor := func() {}"
package: ./cmd/internal/bench
expect: "TestFaults/SIGKILL"
