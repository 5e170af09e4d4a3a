id: call-arguments-cut-off
why: "Fixed bug: arguments over the limit were cut off, and then called invalid JSON."
file: cmd/internal/cli/call.go
in: "callArguments"
find: "len(text) > maxArgumentBytes"
replace: "false"
package: ./cmd/internal/cli
expect: "TestOversizedInputIsRefused/tool arguments"
