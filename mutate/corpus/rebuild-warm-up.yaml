id: rebuild-warm-up
why: 'Rule: a dev server forgets its state when it compiles a route, so that must happen before any recording.'
file: dossier/rebuild/internal/sandbox/sandbox.go
in: '(*Workspace).Start'
find: 'w.warm(ctx)'
replace: ''
package: ./dossier/rebuild/internal/sandbox
expect: 'Workspace asks a dev server for each route twice before anything else'
