id: mutate-merge-mixes-corpora
why: 'Rule: shards of different corpora are not merged.'
file: mutate/merge.go
in: 'runsDiffer'
find: 'a.Corpus != b.Corpus'
replace: 'false'
expect: a merge refuses another corpus
