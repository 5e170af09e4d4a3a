id: outfile-inside-archive
why: 'Fixed bug: a report was written into a golden, which broke its seal.'
file: cmd/internal/outfile/outfile.go
in: 'File.checkContent'
find: 'dir != ""'
replace: 'false'
package: ./cmd/internal/outfile
expect: 'A file lies in no archive, by any name'
