id: names-with-commas-read-as-one
why: 'Names with commas between were read as one name, which matched nothing.'
file: internal/pass/options.go
in: 'NewSetup'
find: 'options.splitLists()'
replace: 'error(nil)'
package: ./internal/pass
expect: 'TestListsAreSplitAtCommas'
