id: archive-orphan-body-kept
why: 'Rule: a body that no entry names is not published.'
file: archive/publish.go
in: (*Writer).write
find: 'sealed[path].Path == ""'
replace: 'sealed[path].Size < 0'
package: ./archive
expect: Publish drops bodies that no entry names
