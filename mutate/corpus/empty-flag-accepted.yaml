id: empty-flag-accepted
why: 'An empty --against compared the page with its own replay, and passed.'
file: cmd/internal/command/values.go
in: 'checkValues'
find: 'strings.TrimSpace(value) == ""'
replace: 'false'
package: ./cmd/internal/command
expect: 'A program exits with 3 on an empty flag'
