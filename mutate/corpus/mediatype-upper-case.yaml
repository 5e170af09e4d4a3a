id: mediatype-upper-case
why: 'Rule: a file is served with its type whatever the case of its extension.'
file: internal/sys/mediatype/mediatype.go
in: Of
find: 'strings.ToLower(path.Ext(name))'
replace: 'path.Ext(name)'
package: ./internal/sys/mediatype
expect: ExampleOf
