id: mutate-fix-saves-unproven
why: 'Rule: check --fix rewrites only an entry that is caught at its new place.'
file: mutate/mend.go
in: '(*workspace).mend'
find: 'm.Status != Caught'
replace: 'false'
package: ./cmd/internal/mutatecli
expect: 'TestScripts/fix'
