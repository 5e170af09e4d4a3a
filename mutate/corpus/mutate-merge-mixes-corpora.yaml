id: mutate-merge-mixes-corpora
why: 'Rule: shards of different corpora are not merged.'
file: mutate/merge.go
in: Merge
find: 'shard.Corpus != merged.Corpus'
replace: 'false'
expect: a merge refuses another corpus
