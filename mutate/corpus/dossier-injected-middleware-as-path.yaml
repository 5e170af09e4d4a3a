id: dossier-injected-middleware-as-path
why: 'Fixed bug: middleware that was passed in was taken for an unknown mount path, which hid the router after it.'
file: dossier/internal/routes/router.go
in: isPath
find: 'namesMiddleware(c.ArgNodes[0])'
replace: 'false'
package: ./dossier
expect: 'routes are exact in injected.txtar'
