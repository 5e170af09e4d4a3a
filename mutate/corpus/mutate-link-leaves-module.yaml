id: mutate-link-leaves-module
why: 'Rule: a symbolic link cannot lead an entry out of the module.'
file: mutate/internal/corpus/corpus.go
in: Module.Holds
find: 'filepath.IsLocal(relative)'
replace: 'relative != ""'
expect: an entry cannot leave the module through a link
