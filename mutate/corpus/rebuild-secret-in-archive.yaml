id: rebuild-secret-in-archive
why: 'Fixed bug: a secret setting that a page showed went into the page''s archive.'
file: dossier/rebuild/pages.go
in: '(*study).capturePages'
find: 's.showsConfigSecret(filepath.Join(s.staging, dir))'
replace: 'false'
package: ./dossier/rebuild
expect: 'Generate keeps no archive of a page that shows a secret setting'
