id: mutate-link-leaves-module
why: 'Rule: a symbolic link cannot lead an entry out of the module.'
file: mutate/internal/corpus/parse.go
in: (*parser).inside
find: 'filepath.IsLocal(relative)'
replace: 'relative != ""'
expect: an entry cannot leave the module through a link
