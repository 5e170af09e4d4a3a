id: dossier-unlocked-update
why: 'Rule: without the lock, answers given at the same time replace each other.'
file: dossier/store.go
in: update
find: 'defer unlock()'
replace: 'unlock()'
package: ./dossier
expect: 'the stored dossier loses none of many answers given at once'
