id: archive-link-followed
why: 'Rule: a link in an archive is refused, or a replay could serve a local file.'
file: archive/verify.go
in: survey
find: '!entry.Type().IsRegular()'
replace: 'false'
package: ./archive
expect: Open refuses a linked directory of bodies
