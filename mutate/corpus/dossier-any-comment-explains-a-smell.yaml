id: dossier-any-comment-explains-a-smell
why: 'Rule: intent about one thing must not pass a credential check that merely stands near it.'
file: dossier/internal/signals/smells.go
in: explanation
find: 'nearby && smellTopics[smell.Rule].MatchString(comment.Text)'
replace: 'nearby || subject == nil'
package: ./dossier
expect: 'a case has the status that its comments allow: a smell beside other intent'
