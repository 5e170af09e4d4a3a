id: rebuild-uncaptured-verdict
why: 'Fixed bug: verify gave PASS without a word about a page whose capture had failed.'
file: dossier/rebuild/verify.go
in: '(*Verification).checkApp'
find: 'spec.Uncaptured'
replace: 'spec.Uncaptured[:0]'
package: ./dossier/rebuild
expect: 'Verify does not pass a page that has no archive'
