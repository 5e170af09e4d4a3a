id: mutate-generate-hang-caught
why: 'Rule: a mutant that makes a test hang is not caught.'
file: mutate/generate_judge.go
in: 'failed'
find: '!outcome.Green && outcome.CutShort == "" && !outcome.AnyExpired()'
replace: '!outcome.Green'
package: ./cmd/internal/mutatecli
expect: 'TestScripts/generate'
