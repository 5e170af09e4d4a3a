id: outfile-replaces-input
why: 'Fixed bug: a merge wrote its report over a shard that it was given.'
file: cmd/internal/outfile/outfile.go
in: 'Files.Check'
find: 'isWithin(f.Path, other)'
replace: 'false'
package: ./cmd/internal/outfile
expect: 'A file is no input, by any name'
