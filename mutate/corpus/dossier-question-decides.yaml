id: dossier-question-decides
why: 'Rule: "Is this intentional?" is not a decision.'
file: dossier/internal/signals/comments.go
in: Classify
find: 'doubts.MatchString(text)'
replace: 'false'
package: ./dossier/internal/signals
expect: 'a comment decides nothing when it asks, doubts or only sets a task'
