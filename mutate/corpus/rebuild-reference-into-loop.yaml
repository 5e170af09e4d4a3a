id: rebuild-reference-into-loop
why: 'Fixed bug: a test referred to a repeated step''s response outside its loop, and could not run.'
file: dossier/rebuild/internal/record/expect.go
in: '(*inference).walkEarlier'
find: 'step.Repeat > 0'
replace: 'false'
package: ./dossier/rebuild/internal/record
expect: 'Expect does not refer to a repeated step'
