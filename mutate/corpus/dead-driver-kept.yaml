id: dead-driver-kept
why: "Fixed bug: once Playwright's driver had died, every later page failed, and nothing named the cause."
file: internal/chromium/playwrightdriver/playwrightdriver.go
in: "Alive"
find: "return err == nil && probe.Dispose() == nil"
replace: "return err != nil || probe.Dispose() == nil"
package: ./cmd/internal/bench
expect: "TestDriverKilled"
