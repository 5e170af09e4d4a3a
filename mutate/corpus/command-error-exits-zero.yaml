id: command-error-exits-zero
why: "Rule: a command that fails must not exit as a PASS does."
file: cmd/internal/command/command.go
in: fail
find: "return NoVerdict"
replace: "return 0"
package: ./cmd/internal/command
expect: "A program exits with 3 on an error"
