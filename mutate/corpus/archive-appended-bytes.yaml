id: archive-appended-bytes
why: 'Rule: a file of another size than the sealed one is named as grown or truncated, without being read whole.'
file: archive/verify.go
in: verifyFile
find: 'size != want.Size'
replace: 'false'
package: ./archive
expect: Open fails the hashes of a body with more at its end
