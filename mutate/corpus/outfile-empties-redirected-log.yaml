id: outfile-empties-redirected-log
why: 'Fixed bug: a report to /dev/stdout emptied the log that stdout was redirected to.'
file: cmd/internal/outfile/path.go
in: 'standardStream'
find: 'os.SameFile(info, own)'
replace: 'os.SameFile(info, own) && false'
package: ./cmd/internal/outfile
expect: 'A file that is standard output gets the result once, after what it holds'
