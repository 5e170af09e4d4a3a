id: ca-file-unbounded
why: "Fixed bug: --ca-file was read whole, whatever its size."
file: internal/traffic/upstream/tls.go
in: "maxCAFile"
find: "16 << 20"
replace: "1 << 60"
package: ./cmd/internal/cli
expect: "TestOversizedInputIsRefused/authorities"
