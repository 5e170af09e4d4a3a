id: archive-mixed-runs
why: 'Rule: files of two captures are not one archive.'
file: archive/documents.go
in: stamp.checkAgainst
find: 's.RunID != sealed.RunID'
replace: 'false'
package: ./archive
expect: Open refuses a record of another run
