id: suite-spec-in-no-shard
why: 'Rule: a spec that one shard left out must have run in another.'
file: gate/suite/merge.go
in: Merge
find: 'len(p.Elsewhere) > 0'
replace: 'false'
package: ./gate/suite
expect: 'a merge gives no verdict if no shard ran a spec'
