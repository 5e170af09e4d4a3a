id: dossier-unintentional-is-a-bug
why: 'Fixed bug: a comment on code that avoids something unintentional decided that the code was a bug.'
file: dossier/internal/signals/comments.go
in: Classify
find: 'deniesIntent.MatchString(text)'
replace: 'deniesIntent.MatchString(text) || strings.Contains(lower, "unintentional")'
package: ./dossier/internal/signals
expect: 'a comment is no signal when todo is a noun, or a word only resembles intent'
