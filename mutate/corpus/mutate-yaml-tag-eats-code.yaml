id: mutate-yaml-tag-eats-code
why: 'Rule: replace: !ok is refused; YAML reads it as a tag, and the patch would become a deletion.'
file: mutate/internal/corpus/parse.go
in: (*parser).scalar
find: 'node.Style&yaml.TaggedStyle != 0'
replace: 'false'
expect: an entry is refused with code that YAML takes for a tag
