id: outfile-inside-archive
why: 'Fixed bug: a report was written into a golden, which broke its seal.'
file: internal/outfile/outfile.go
in: 'File.checkContent'
find: 'dir != ""'
replace: 'false'
package: ./internal/outfile
expect: 'A file lies in no archive, by any name'
