id: outfile-killed-run-keeps-pass
why: 'Fixed bug: a killed run left the last run''s passing report in place.'
file: cmd/internal/outfile/outfile.go
in: 'Files.Begin'
find: 'f.write(unfinished)'
replace: 'nil'
package: ./cmd/internal/outfile
expect: 'A file holds no earlier result once the work has begun'
