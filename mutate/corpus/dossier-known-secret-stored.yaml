id: dossier-known-secret-stored
why: 'Rule: a credential from the source is masked in a comment that repeats it, too.'
file: dossier/gather.go
in: gather
find: 'secrets.NewMasker(values)'
replace: 'secrets.NewMasker(values[:0])'
package: ./dossier
expect: 'Ingest keeps no secret from the source'
