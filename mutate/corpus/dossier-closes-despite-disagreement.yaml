id: dossier-closes-despite-disagreement
why: 'Rule: one comment must not close a case whose other evidence says something else, or nothing.'
file: dossier/reconcile.go
in: (*Case).judge
find: 'item.Says != c.Evidence[0].Says'
replace: 'item.Says != item.Says'
package: ./dossier
expect: 'the firm rule closes a case by itself only on agreeing evidence with a person''s intent'
