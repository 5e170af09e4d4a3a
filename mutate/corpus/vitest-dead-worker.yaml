id: vitest-dead-worker
why: 'Fixed bug: when vitest''s worker died, the files before it passed for the whole run.'
file: dossier/rebuild/internal/vitest/vitest.go
in: 'Run'
find: 'report = Report{Problem: "vitest did not finish its tests: " + tail(output.String())}'
replace: ''
package: ./dossier/rebuild/internal/vitest
expect: 'a run whose worker dies has no result between files'
