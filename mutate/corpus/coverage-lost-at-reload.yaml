id: coverage-lost-at-reload
why: "Fixed bug: code that ran in a step that reloaded the page was reported as not run."
file: internal/chromium/flags.go
in: "disabledFeatures"
find: '"RenderDocument"'
replace: '"Translate"'
package: ./baseline
expect: "Code that ends in a reload counts as run"
