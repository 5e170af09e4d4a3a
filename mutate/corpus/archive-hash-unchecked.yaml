id: archive-hash-unchecked
why: 'Rule: an altered archive gives no verdict.'
file: archive/verify.go
in: verifyFile
find: 'hex.EncodeToString(sum.Sum(nil)) != want.SHA256'
replace: 'false'
package: ./archive
expect: Open fails the hashes of an altered body
