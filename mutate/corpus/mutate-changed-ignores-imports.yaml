id: mutate-changed-ignores-imports
why: 'Fixed bug: --changed left out an entry whose test imports the changed package.'
file: mutate/internal/toolchain/inputs.go
in: '(*View).Inputs'
find: 'p.Dir != ""'
replace: 'p.Dir == suite.Dir'
package: ./mutate
expect: 'a change selects by a test''s import'
