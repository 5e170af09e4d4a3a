id: cdp-calls-outlive-browser
why: "Rule: a dead browser fails pending calls, or a run hangs without a verdict."
file: internal/chromium/cdp/cdp.go
in: "(*Conn).abort"
find: "c.end(session, cause)"
replace: "_ = session"
package: ./internal/chromium/cdp
expect: "A connection fails pending and later calls when the browser ends"
