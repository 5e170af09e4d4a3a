id: archive-body-path-escapes
why: 'Rule: a body is opened only by its hash, never by a path.'
file: archive/archive.go
in: openBody
find: '!sha256Hex.MatchString(body.SHA256)'
replace: 'false'
package: ./archive
expect: Open opens no body by a name that is not a hash, or that changed since
