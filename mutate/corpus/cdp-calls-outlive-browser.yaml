id: cdp-calls-outlive-browser
why: "Rule: a dead browser fails pending calls, or a run hangs without a verdict."
file: internal/cdp/cdp.go
in: "(*Conn).read"
find: "c.end(session, ErrClosed)"
replace: "_ = session"
package: ./internal/cdp
expect: "A connection fails pending and later calls when the browser ends"
