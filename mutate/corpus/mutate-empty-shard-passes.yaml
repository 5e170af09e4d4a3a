id: mutate-empty-shard-passes
why: 'Fixed bug: a shard with no entry passed under --partial-ok.'
file: mutate/mutate.go
in: 'withEntries'
find: 'len(results) > 0'
replace: 'true'
package: ./cmd/internal/mutatecli
expect: 'TestScripts/run'
