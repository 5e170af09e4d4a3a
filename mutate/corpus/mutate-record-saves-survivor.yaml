id: mutate-record-saves-survivor
why: 'Rule: mutate record saves an entry only once it is CAUGHT.'
file: mutate/record.go
in: (*workspace).undo
find: 'if m.Status == Caught { return recording, m, nil }'
replace: 'if m.Status != NotBuilt { return recording, m, nil }'
package: ./cmd/internal/mutatecli
expect: TestScripts/record
