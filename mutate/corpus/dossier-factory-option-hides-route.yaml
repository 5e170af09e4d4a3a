id: dossier-factory-option-hides-route
why: 'Fixed bug: a route behind an option of the app''s factory was not listed.'
file: dossier/internal/routes/router.go
in: (*express).install
find: 'm.MarkFactory()'
replace: ''
package: ./dossier
expect: 'routes are exact in options.txtar'
