id: browser-spares-never-end
why: "Fixed bug: a server kept every browser of its busiest moment until it stopped."
file: internal/chromium/pool.go
in: "(*Pool).retire"
find: |-
  place.borrowers > 0
replace: |-
  place.borrowers >= 0
package: ./internal/chromium
expect: "A pool ends a spare browser that nobody uses, and keeps the first and the busy"
