id: config-entries-stay-on-page
why: 'Rule: one page''s allow entries must not reach another.'
file: config/parse.go
in: '(*Page).set'
find: 'p.Allow = slices.Clip(p.Allow)'
replace: ''
package: ./config
expect: 'Load keeps one page''s entries from another'
