id: dossiertext-route-escapes
why: 'Rule: a repo''s text cannot send control characters to the terminal.'
file: internal/render/dossiertext/ingest.go
in: Routes
find: 'render.Plain(route.Path)'
replace: 'route.Path'
package: ./internal/render/dossiertext
expect: TestARepoCannotWriteToTheTerminal
