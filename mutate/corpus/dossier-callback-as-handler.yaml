id: dossier-callback-as-handler
why: 'Fixed bug: a start-up callback with a parameter named res was taken for a handler, and its routes were missed.'
file: dossier/internal/eval/call.go
in: runsAtStartUp
find: 'takesResult || !IsRequestHandler(fn)'
replace: 'takesResult && false || !IsRequestHandler(fn)'
package: ./dossier
expect: 'routes are exact in callbacks.txtar'
