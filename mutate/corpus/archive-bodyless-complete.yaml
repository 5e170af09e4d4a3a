id: archive-bodyless-complete
why: 'Rule: an archive that lacks a body is not complete.'
file: archive/inspect.go
in: (*Archive).complete
find: 'e.Outcome == Bodyless'
replace: 'false'
package: ./archive
expect: Inspect calls an archive without a body incomplete
