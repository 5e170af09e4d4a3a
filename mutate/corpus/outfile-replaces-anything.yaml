id: outfile-replaces-anything
why: 'Fixed bug: a report flag replaced any file.'
file: cmd/internal/outfile/outfile.go
in: 'File.checkContent'
find: '!accepted'
replace: '!accepted && false'
package: ./cmd/internal/outfile
expect: 'A file of the user''s is never replaced'
