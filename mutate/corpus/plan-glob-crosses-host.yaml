id: plan-glob-crosses-host
why: 'Fixed bug: a * in an allowed request''s host also matched a path on any other host.'
file: internal/explore/holdback.go
in: globOf
find: '"[^/?@]*"'
replace: '".*"'
package: ./internal/explore
expect: 'Holding back applies to a path that looks like the allowed host'
