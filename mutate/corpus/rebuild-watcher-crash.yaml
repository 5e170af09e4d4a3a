id: rebuild-watcher-crash
why: 'Fixed bug: under tsx watch, each run of the hook waited 90 s for an app that had crashed.'
file: dossier/rebuild/internal/suite/support/start.js
find: 'if (!crashed &&'
replace: 'if (false &&'
package: ./dossier/rebuild/internal/suite
expect: 'starting the app notices a crash that a watcher outlives'
