id: mutate-record-saves-survivor
why: 'Rule: mutate record saves an entry only once it is CAUGHT.'
file: mutate/record.go
in: (*workspace).undo
find: 'm.Status == Caught'
replace: 'm.Status != NotBuilt'
package: ./cmd/internal/mutatecli
expect: TestScripts/record
