id: dossier-stale-answer-unflagged
why: 'Rule: an answer about code that has since changed must not pass as current.'
file: dossier/reconcile.go
in: substance
find: 'digest(item.Source, item.Text, item.Digest)'
replace: 'digest(item.Source, item.Text)'
package: ./dossier
expect: 'Resolve is flagged when the code changes, until it is confirmed'
