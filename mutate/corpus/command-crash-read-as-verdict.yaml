id: command-crash-read-as-verdict
why: 'Rule: Go''s exit 2 for a panic is not INCOMPLETE.'
file: cmd/internal/command/supervise.go
in: outcome
find: 'return 0, fmt.Errorf("internal error, please report it with the lines above (%v)", state)'
replace: 'return state.ExitCode(), nil'
expect: 'A supervised program exits with 3 on a panic in any goroutine'
