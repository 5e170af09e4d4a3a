id: merge-missing-check-shard
why: 'Rule: a check with a missing shard cannot pass.'
file: internal/judge/shards.go
in: 'MergeShards'
find: 'len(missing) > 0'
replace: 'false'
package: ./internal/judge
expect: 'Shards of a check give no PASS while one is missing'
