id: mutate-path-leaves-module
why: 'Rule: an entry cannot name a file outside the module, whose text would be shown in reports.'
file: mutate/internal/corpus/parse.go
in: (*parser).inside
find: '!local'
replace: 'false'
expect: an entry is refused with a file above the module
