id: archive-extra-file
why: 'Rule: a file that the seal does not list fails the check.'
file: archive/verify.go
in: survey
find: '!litter(entry.Name())'
replace: 'false'
package: ./archive
expect: Open fails the hashes of an extra file
