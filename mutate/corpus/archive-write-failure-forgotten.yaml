id: archive-write-failure-forgotten
why: 'Rule: a body that could not be written fails the archive, and does not pass for a network fault.'
file: archive/publish.go
in: (*Writer).Publish
find: 'cmp.Or(w.failure, err)'
replace: 'cmp.Or(err)'
package: ./archive
expect: BodyWriter fails the archive when a body could not be written
