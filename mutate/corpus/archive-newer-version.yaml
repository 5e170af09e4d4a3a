id: archive-newer-version
why: 'Rule: a newer format is refused, not misread.'
file: archive/documents.go
in: stamp.checkVersion
find: 's.Version > formatVersion'
replace: 'false'
package: ./archive
expect: Open refuses a newer record
