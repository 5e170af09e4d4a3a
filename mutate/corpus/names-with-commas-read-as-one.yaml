id: names-with-commas-read-as-one
why: 'Names with commas between were read as one name, which matched nothing.'
file: internal/settings/kinds.go
in: 'names'
find: 'k.check = namelist.Split'
replace: 'k.check = nil'
package: './internal/settings'
expect: 'Options split names at commas'
