id: archive-redirect-body-leaks
why: 'Fixed bug: the body of a redirect repeated the credential that was blanked in its Location.'
file: archive/redact.go
in: redactEntries
find: 'redirectsWithSecret(*entry)'
replace: 'false'
package: ./archive
expect: Publish drops the body of a redirect that repeats a credential
