id: rebuild-emptied-while-recording
why: 'Fixed bug: after a request that deletes everything, tests pinned an empty app, and failed in another order.'
file: dossier/rebuild/internal/record/record.go
in: 'Record'
find: 'len(step.Path) == 1'
replace: 'false'
package: ./dossier/rebuild/internal/record
expect: 'Record fills the app again after a request that deletes everything'
