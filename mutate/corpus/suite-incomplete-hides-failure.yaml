id: suite-incomplete-hides-failure
why: 'Rule: a FAIL outweighs an INCOMPLETE that comes after it.'
file: internal/suite/outcome.go
in: Worst
find: 'worst == gate.Pass'
replace: 'verdict != gate.Pass'
package: ./internal/suite
expect: 'a suite''s verdict is FAIL beside INCOMPLETE'
