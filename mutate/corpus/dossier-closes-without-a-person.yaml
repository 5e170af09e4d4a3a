id: dossier-closes-without-a-person
why: 'Rule: code and behaviour can match and both be wrong, so agreement alone must leave a case open.'
file: dossier/reconcile.go
in: (*Case).judge
find: 'meant < 0 && wrong < 0'
replace: 'meant < 0 && wrong < 0 && !agrees'
package: ./dossier
expect: 'the firm rule closes a case by itself only on agreeing evidence with a person''s intent'
