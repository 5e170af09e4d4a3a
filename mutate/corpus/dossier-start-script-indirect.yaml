id: dossier-start-script-indirect
why: 'Fixed bug: a start script that calls another named no start file, so the routes of an app that is never started were listed.'
file: dossier/internal/routes/start.go
in: maxScriptDepth
find: '3'
replace: '0'
package: ./dossier
expect: 'routes are exact in scripts.txtar'
