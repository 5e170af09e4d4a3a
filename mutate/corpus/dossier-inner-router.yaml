id: dossier-inner-router
why: 'Fixed bug: routes on require("express/lib/router")() were lost in silence.'
file: dossier/internal/routes/router.go
in: '(*express).install'
find: 'routerModules'
replace: 'routerModules[:1]'
package: ./dossier
expect: 'routes are exact in inner-modules.txtar'
