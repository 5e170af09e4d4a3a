id: guard-forged-list
why: 'Rule: hashes that were made again must not pass for the sealed ones.'
file: dossier/rebuild/internal/guard/seal.go
in: '(*Locks).CheckSealed'
find: 'copied.Digest != l.Digest'
replace: 'copied.Digest == ""'
package: ./dossier/rebuild/internal/guard
expect: 'Locks show a list that was made again after sealing'
