id: handlers-lost-at-reload
why: "Fixed bug: a handler that ran before a reload was reported as not run."
file: internal/drive/read.go
in: "Observer.Summary"
find: "o.log.withEarlierRuns(seen.Handlers)"
replace: "seen.Handlers"
package: ./baseline
expect: "Code that ends in a reload counts as run"
