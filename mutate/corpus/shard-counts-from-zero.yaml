id: shard-counts-from-zero
why: 'Rule: the shards of a run take every item between them.'
file: internal/sys/shard/shard.go
in: Shard.Takes
find: 's.Index-1'
replace: 's.Index'
package: ./internal/sys/shard
expect: TestShardsTakeTurns
