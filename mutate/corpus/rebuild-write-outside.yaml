id: rebuild-write-outside
why: 'Fixed bug: generate emptied a real file that the app named by an absolute path.'
file: dossier/rebuild/internal/sandbox/sandbox.go
in: '(*Workspace).Start'
find: 'w.start'
replace: 'startUnconfined'
package: ./dossier/rebuild/internal/sandbox
expect: 'an app''s writes are denied to native code and to other programs too'
