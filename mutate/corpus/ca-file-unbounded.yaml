id: ca-file-unbounded
why: "Fixed bug: --ca-file was read whole, whatever its size."
file: internal/upstream/upstream.go
in: "maxCAFile"
find: "16 << 20"
replace: "1 << 60"
package: ./internal/cli
expect: "TestOversizedInputIsRefused/authorities"
