id: mutate-empty-corpus-passes
why: 'Rule: an empty corpus gives no verdict.'
file: mutate/internal/corpus/corpus.go
in: Load
find: 'len(entries) == 0'
replace: 'false'
expect: a corpus is refused when empty or missing
