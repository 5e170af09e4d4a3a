id: full-temp-disk-unnoticed
why: "Fixed bug: Chromium drops responses and frames when the temporary directory is full, and nothing said so."
file: internal/chromium/room_linux.go
in: "leastRoom"
find: "16 << 20"
replace: "0"
package: ./cmd/internal/bench
expect: "TestFaults/temp disk full"
