id: event-handler-panic-aborts
why: "Fixed bug: a panic in a handler of the browser's events aborted the process, instead of exit 3."
file: internal/chromium/cdp/cdp.go
in: "(*Conn).read"
find: "recover()"
replace: "any(nil)"
package: ./internal/chromium/cdp
expect: "A connection turns a handler's panic into an error"
