id: call-arguments-cut-off
why: "Fixed bug: arguments over the limit were cut off, and then called invalid JSON."
file: internal/cli/call.go
in: "callArguments"
find: "len(text) > maxArgumentBytes"
replace: "false"
package: ./internal/cli
expect: "TestOversizedInputIsRefused/tool arguments"
