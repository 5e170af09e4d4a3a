id: rebuild-weak-test-counts
why: 'Rule: a test that killed no mutant is not coverage.'
file: dossier/rebuild/generate.go
in: '(*study).sorted'
find: '!s.checked.Trusted[test]'
replace: 'false'
package: ./dossier/rebuild
expect: 'Generate counts only what it can trust'
