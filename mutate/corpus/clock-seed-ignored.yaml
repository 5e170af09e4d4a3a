id: clock-seed-ignored
why: "Rule: another seed gives other random numbers."
file: internal/drive/page/random.js
find: |-
  [config.seed | 0,
replace: |-
  [0,
package: ./internal/drive/clocktest
expect: "Page time draws the same random numbers from the same seed, and others from another"
