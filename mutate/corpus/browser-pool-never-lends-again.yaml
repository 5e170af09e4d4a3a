id: browser-pool-never-lends-again
why: "Rule: a browser that was given back is used before another is started."
file: internal/chromium/pool.go
in: "Borrow"
find: |-
  place.borrowers--
replace: |-
  place.borrowers++
package: ./internal/chromium
expect: "A pool spreads work that runs together over several browsers, and no more of them than it must"
