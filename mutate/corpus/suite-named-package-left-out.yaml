id: suite-named-package-left-out
why: 'Fixed bug: a named package without tests was left out if another pattern had a wildcard.'
file: cmd/internal/runner/gotest.go
in: '(*eventLog).finish'
find: '!l.named[p.path]'
replace: '(!l.named[p.path] || strings.Contains(l.Packages[0], "..."))'
package: ./cmd/internal/runner
expect: 'TestScripts/untested'
