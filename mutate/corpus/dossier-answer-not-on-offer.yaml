id: dossier-answer-not-on-offer
why: 'Rule: an answer that was not on offer must not choose a folder or decide a case.'
file: cmd/internal/tools/transport.go
in: ask
find: 'slices.Contains(question.Choices, answer.Choice)'
replace: 'answer.Choice != ""'
package: ./cmd/internal/tools
expect: 'the dossier''s tools ask which app is meant, and take only an answer that is on offer'
