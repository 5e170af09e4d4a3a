id: dossier-start-script-bare-name
why: 'Fixed bug: "node server" named no start file, so the routes of an app that is never started were listed.'
file: dossier/internal/routes/start.go
in: filesOf
find: '!slices.Contains(runners, words[i-1])'
replace: '!slices.Contains(runners, "")'
package: ./dossier
expect: 'routes are exact in scripts.txtar'
