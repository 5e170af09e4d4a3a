id: mutate-fix-guesses-place
why: 'Rule: check --fix does not choose between two places that fit.'
file: mutate/finder.go
in: '(*finder).patch'
find: 'len(places) > 1'
replace: 'false'
package: ./cmd/internal/mutatecli
expect: 'TestScripts/fix'
