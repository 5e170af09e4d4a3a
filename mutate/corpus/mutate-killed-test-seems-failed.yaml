id: mutate-killed-test-seems-failed
why: 'Rule: a test that was cut short has not failed.'
file: mutate/internal/toolchain/outcome.go
in: (*Outcome).settle
find: 'o.states[name] = Expired'
replace: 'o.states[name] = Failed'
expect: a test binary's output that stops in a test means no failure if it was cut short
