id: playwright-missing-driver-found
why: 'Rule: a driver that is not there is not reported as installed.'
file: internal/chromium/playwrightdriver/playwrightdriver.go
in: Installed
find: 'err != nil || !strings.Contains(string(output), driver.Version)'
replace: 'err == nil && !strings.Contains(string(output), driver.Version)'
package: ./internal/chromium/playwrightdriver
expect: 'Playwright''s driver is reported missing from an empty directory'
