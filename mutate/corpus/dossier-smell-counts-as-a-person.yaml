id: dossier-smell-counts-as-a-person
why: 'Rule: an inferred smell is not a person''s expressed intent.'
file: dossier/reconcile.go
in: casesOfSignals
find: 'signal.Kind != SignalSmell'
replace: 'true'
package: ./dossier
expect: 'the firm rule closes a case by itself only on agreeing evidence with a person''s intent'
