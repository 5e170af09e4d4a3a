id: suite-missing-shard-passes
why: 'Rule: a merge that lacks a shard gives no verdict.'
file: gate/suite/merge.go
in: 'missingShards'
find: 'r.Shard.Index == index'
replace: 'true'
package: ./gate/suite
expect: 'a merge gives no verdict if a shard is missing'
